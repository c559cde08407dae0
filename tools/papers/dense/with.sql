-- `results` is a row a run, `means` and `by_users` give each indicator's interval, and `scores` is the
-- figures of each classifier's model. `survival` counts every failure as a handover that did not succeed.
WITH results AS MATERIALIZED (
  SELECT run, seed, ues AS users, policy AS method,
         iif(overrides LIKE '%policy.rss.%' OR overrides LIKE '%.model=%' OR policy NOT IN ('rss', 'clustering'),
             policy, policy || ' (default)') AS policy,
         100 * vicinity_loss_ratio AS loss, 100 * success_ratio AS success,
         100.0 * handovers / (handovers + failures) AS survival, mean_latency_ms AS latency,
         vicinity_rate_mbps AS throughput, handovers_per_ue_min, 100 * ping_pong_ratio AS ping_pongs,
         failures_per_ue_hour, 100 * loss_ratio AS whole_loss
  FROM totals WHERE status = 'complete'),
means AS (
  SELECT key AS indicator, policy, users, min(run) AS run,
         iif(count(value), format(iif(count(value) > 1, '%.2f ± %.2f', '%.2f'), avg(value), ci95(value)), NULL) AS mean
  FROM results, json_each(json_object('loss', loss, 'success', success, 'survival', survival,
                                      'latency', latency, 'throughput', throughput))
  GROUP BY key, policy, users),
by_users AS (
  SELECT indicator, policy, max(mean) FILTER (WHERE users = 100) AS "100",
         max(mean) FILTER (WHERE users = 300) AS "300", max(mean) FILTER (WHERE users = 500) AS "500",
         max(mean) FILTER (WHERE users = 700) AS "700", max(mean) FILTER (WHERE users = 900) AS "900"
  FROM means GROUP BY indicator, policy ORDER BY min(run)),
scores AS MATERIALIZED (
  SELECT run, policy, substr(name, 6) AS name, value
  FROM (SELECT min(run) AS run, policy FROM results GROUP BY policy) JOIN metrics USING (run)
  WHERE name GLOB 'test_*')
