-- Each policy of one scenario
SELECT ':label' AS Scenario, iif(policy IN ('a3', 'rss'), 'Tuned ', '') || '`' || policy || '`' AS Policy,
       interval(no_data_pct, 2) AS "No data, %", interval(failures, 0) AS Failures, interval(handovers, 0) AS Handovers,
       interval(ping_pongs, 0) AS "Ping-pongs", interval(mean_rate_mbps, 1) AS "Mbit/s"
FROM totals GROUP BY totals.policy ORDER BY totals.policy = 'hindsight', totals.policy = 'foresight'
