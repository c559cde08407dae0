-- The distribution of the time of stay.
-- A step for each 2% of the value. The share is exact at each step.
WITH spans (series, ms) AS (
  SELECT 'Stays', stay_ms FROM stays WHERE run = :run)
SELECT series, max(ms) AS ms, count(*) AS count,
       1.0 * sum(count(*)) OVER (PARTITION BY series ORDER BY max(ms))
           / sum(count(*)) OVER (PARTITION BY series) AS share
FROM spans WHERE ms NOTNULL GROUP BY series, floor(50 * ln(ms)) ORDER BY 1, 2;
