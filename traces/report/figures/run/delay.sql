-- The delay of single packets.
-- Level: full
-- A step for each 2% of the value. The share is exact at each step.
WITH spans (series, ms) AS (
  SELECT 'Packets', delivered_ms - sent_ms FROM packets WHERE run = :run AND sent_ms >= :warmup_ms
  UNION ALL SELECT 'Means of flows', mean_delay_ms FROM flows WHERE run = :run
  UNION ALL SELECT '99th percentiles of flows', p99_delay_ms FROM flows WHERE run = :run)
SELECT series, max(ms) AS ms, count(*) AS count,
       1.0 * sum(count(*)) OVER (PARTITION BY series ORDER BY max(ms))
           / sum(count(*)) OVER (PARTITION BY series) AS share
FROM spans WHERE ms NOTNULL GROUP BY series, floor(50 * ln(ms)) ORDER BY 1, 2;
