-- Each handover back to the cell before, after a stay of under `simulation.ping_pong_ms`.
SELECT ue, source, target, start_ms, end_ms, stay_ms FROM ping_pongs WHERE run = :run ORDER BY end_ms, ue
