-- The changes of secondary cells, by kind, outcome and cause, with percentiles of their execution.
SELECT kind, outcome, cause, count(*) AS count, avg(execution_ms) AS mean_ms, median(execution_ms) AS p50_ms,
       percentile(execution_ms, 95) AS p95_ms, max(execution_ms) AS max_ms
FROM secondary_attempts WHERE run = :run GROUP BY kind, outcome, cause ORDER BY kind, outcome <> 'success', outcome, cause
