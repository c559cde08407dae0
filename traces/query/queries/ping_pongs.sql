-- Each handover back to the cell before, after a stay of under `simulation.ping_pong_ms`.
SELECT ue, source, target, start_ms, end_ms, stay_ms, x_m, y_m FROM ping_pongs WHERE run = :run ORDER BY end_ms, ue
