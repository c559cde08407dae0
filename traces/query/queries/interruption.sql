-- Percentiles of the time without a cell, by its cause and over all, beside the time without data, which includes T310.
WITH spans AS (
  SELECT cause, interruption_ms AS ms, no_data_ms FROM interruptions WHERE run = :run AND interruption_ms IS NOT NULL
), ranked AS (
  SELECT cause, ms, no_data_ms, cume_dist() OVER (PARTITION BY cause ORDER BY ms) AS share
  FROM (SELECT * FROM spans UNION ALL SELECT 'all', ms, no_data_ms FROM spans)
)
SELECT cause, count(*) AS count, avg(ms) AS mean_ms,
       min(ms) FILTER (WHERE share >= 0.50) AS p50_ms,
       min(ms) FILTER (WHERE share >= 0.90) AS p90_ms,
       min(ms) FILTER (WHERE share >= 0.95) AS p95_ms,
       min(ms) FILTER (WHERE share >= 0.99) AS p99_ms,
       max(ms) AS max_ms, avg(no_data_ms) AS mean_no_data_ms, max(no_data_ms) AS max_no_data_ms
FROM ranked GROUP BY cause ORDER BY cause = 'all', cause
