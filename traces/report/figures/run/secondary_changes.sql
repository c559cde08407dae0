-- Each change of a secondary cell.
SELECT ue, attempt, kind, source, target, pcell, event, outcome, cause, entered_ms, report_ms, decision_ms, command_ms,
       trigger_ms, execute_ms, complete_ms, execution_ms
FROM secondary_attempts WHERE run = :run
ORDER BY NOT (ue BETWEEN :first_ue AND :last_ue AND coalesce(decision_ms, report_ms) BETWEEN :since_ms AND :until_ms),
         outcome = 'success', coalesce(decision_ms, report_ms)
LIMIT 3000;
SELECT printf('Thinned to 3,000 of %,d changes of secondary cells.', count(*))
FROM secondary_attempts WHERE run = :run HAVING count(*) > :rows;
