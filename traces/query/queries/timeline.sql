-- Each handover in order, with its times, interruption, outcome and time without data.
SELECT ue, source, target, entered_ms, report_ms, decision_ms, command_ms, execute_ms, complete_ms,
       interruption_ms, outcome, cause, no_data_ms
FROM handovers WHERE run = :run ORDER BY decision_ms, ue
