-- The paper's four indicators at 900 users, beside the published figures
, published (method, published_loss, published_success, published_latency, published_mbps) AS (VALUES
  ('rss', '2.40', '82.2', '48.3', '38.2'), ('speed', '2.11', '82.2', '48.4', '38.3'),
  ('tree', '2.13', '81.6', '47.7', '38.0'), ('clustering', '2.19', '85.7', '46.9', '41.6'),
  ('fuzzy', '2.24', '84.6', '45.6', '40.8'), ('lstm', '2.46', '88.0', '45.2', '45.1'),
  ('birnn', '2.41', '88.0', '45.3', '45.2'), ('rnn', '2.50', '87.6', '43.7', '45.3'),
  ('cnn', '2.50', '88.0', '46.1', '45.0'), ('gru', '2.50', '88.0', '45.1', '45.1'),
  ('ismm', '2.50', '84.9', '40.6', '42.1'), ('rl', '2.50', '86.8', '43.1', '43.8'),
  ('qml', '2.50', '87.0', '43.5', '44.2'), ('ohmdlnn', '1.80', '90.0', '38.0', '47.9'))
SELECT replace(policy, method, '`' || method || '`') AS Policy, interval(loss, 1) AS "Loss, %", published_loss AS Published,
       interval(survival, 1) AS "Success with failures, %", published_success AS Published,
       interval(latency, 1) AS "Latency, ms", published_latency AS Published,
       interval(throughput, 1) AS "Mbit/s", published_mbps AS Published
FROM results JOIN published USING (method) WHERE users = 900 GROUP BY results.policy ORDER BY min(run)
