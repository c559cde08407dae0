-- `partially_blind` in each setting of the scenario, in percent of the standard procedure's figures, paired by seed
, shares AS (
  SELECT t.*, 100.0 * t.failures / s.failures AS failures_pct, 100 * t.gap_s / s.gap_s AS gap_pct,
         100 * t.mean_rate_mbps / s.mean_rate_mbps AS rate_pct, 100 * t.trusted_share AS trusted_pct
  FROM trials t JOIN trials s USING (world, seed) WHERE t.setting = '`partially_blind`' AND s.setting = '`gap_assisted`')
SELECT world AS Scenario, interval(failures_pct, 0) AS "Failures, %", interval(gap_pct, 0) AS "Gap time, %",
       interval(rate_pct, 1) AS "Throughput, %", interval(auc, 2) AS AUC, interval(trusted_pct, 0) AS "Trees in use, %"
FROM shares GROUP BY world ORDER BY min(run)
