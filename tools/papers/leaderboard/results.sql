-- Every entry in full, with the half-widths of 95% intervals. Counts are for a UE.
SELECT board AS scenario, policy, e.role, place, e.score, score_ci, over_a3, over_a3_ci,
       60000 * avg(no_data_ratio) AS no_data_ms_per_minute, avg(mean_rate_mbps) AS rate_mbps,
       avg(60.0 * handovers / ue_seconds) AS handovers_per_minute, avg(60.0 * failures / ue_seconds) AS failures_per_minute,
       avg(60.0 * ping_pongs / ue_seconds) AS ping_pongs_per_minute
FROM entries e JOIN scored USING (board, policy) GROUP BY board, policy ORDER BY board, e.role, loss
