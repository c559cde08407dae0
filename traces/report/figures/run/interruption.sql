-- The distribution of the time without a cell, and for failures of the time without data.
-- A step for each 2% of the value. The share is exact at each step.
WITH spans (series, ms) AS (
  SELECT iif(cause = 'handover', 'Handovers', 'Failures'), interruption_ms FROM interruptions WHERE run = :run
  UNION ALL
  SELECT 'Failures: no data', no_data_ms FROM interruptions WHERE run = :run AND cause <> 'handover')
SELECT series, max(ms) AS ms, count(*) AS count,
       1.0 * sum(count(*)) OVER (PARTITION BY series ORDER BY max(ms))
           / sum(count(*)) OVER (PARTITION BY series) AS share
FROM spans WHERE ms NOTNULL GROUP BY series, floor(50 * ln(ms)) ORDER BY 1, 2;
