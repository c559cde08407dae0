-- Each attempt at a handover.
WITH listed AS MATERIALIZED (
  SELECT * FROM attempts WHERE run = :run
  ORDER BY NOT (ue BETWEEN :first_ue AND :last_ue AND decision_ms BETWEEN :since_ms AND :until_ms),
           outcome = 'success', decision_ms
  LIMIT 5000)
SELECT h.ue, attempt, source, target, kind, event, outcome, cause, entered_ms, report_ms, decision_ms, command_ms,
       condition_ms, trigger_ms, execute_ms, complete_ms, interruption_ms, no_data_ms, forwarded, dropped,
       -- A bare IN would read its whole list after each miss, to see if the answer is NULL.
       iif((h.ue, complete_ms) IN (SELECT ue, end_ms FROM ping_pongs WHERE run = :run), 1, 0) AS ping_pong
FROM listed h LEFT JOIN transfers t ON (t.run, t.ue, t.left_ms) = (h.run, h.ue, h.execute_ms)
ORDER BY decision_ms, h.ue;
SELECT printf('Thinned to 5,000 of %,d attempts: those of UEs %d to %d from %g to %g s, then the unsuccessful, then the earliest.',
              count(*), :first_ue, :last_ue, :since_ms / 1e3, :until_ms / 1e3)
FROM attempts WHERE run = :run HAVING count(*) > :rows;
