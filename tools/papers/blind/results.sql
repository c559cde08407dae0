-- The sound profile's last 180 s
SELECT setting AS Policy, interval(attempts, 0) AS Attempts, interval(failures, 0) AS Failures,
       interval(success_pct, 1) AS "Success, %", interval(missed, 0) AS "Skipped in error", interval(stranded_s, 0) AS "Stranded, s",
       interval(gap_s, 0) AS "Gaps, s", interval(mean_rate_mbps, 0) AS "Mbit/s", interval(auc, 2) AS AUC,
       interval(opportunity_auc, 2) AS "AUC with skipped"
FROM (SELECT *, 100 * success_rate AS success_pct FROM trials) WHERE world = 'Default' GROUP BY setting
ORDER BY setting LIKE '% %', setting
