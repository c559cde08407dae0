-- When each UE is in the log.
SELECT ue, min(t_ms) AS from_ms, max(t_ms) AS to_ms FROM samples WHERE run = :logged_run GROUP BY ue;
