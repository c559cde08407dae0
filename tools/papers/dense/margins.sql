-- The margins of ohmdlnn at 900 users, paired by seed, beside the paper's
, pairs AS (
  SELECT iif(b.policy = 'rss', 'Tuned `rss`', 'Default `rss`') AS baseline, t.success - b.success AS success,
         t.survival - b.survival AS survival, 100 * (1 - t.loss / b.loss) AS loss,
         100 * (t.throughput / b.throughput - 1) AS throughput
  FROM results t JOIN results b USING (users, seed) WHERE users = 900 AND t.policy = 'ohmdlnn' AND b.method = 'rss'),
margins (place, margin, published, baseline, value) AS (
  SELECT 1, 'Less loss, %', 25, baseline, loss FROM pairs
  UNION ALL SELECT 2, 'More throughput, %', 25, baseline, throughput FROM pairs
  UNION ALL SELECT 3, 'Success, points', 7.8, baseline, success FROM pairs
  UNION ALL SELECT 4, 'Success with failures, points', 7.8, baseline, survival FROM pairs
  UNION ALL SELECT 5, 'Accuracy, points', NULL, 'Always staying', 100 * sum(iif(name = 'accuracy', value, -value))
  FROM scores WHERE policy = 'ohmdlnn' AND name IN ('accuracy', 'always_stay_accuracy'))
SELECT margin AS "Margin of `ohmdlnn`", baseline AS "Over",
       iif(count(*) > 1, interval(value, 2), format('%.2f', value)) AS Measured, published AS Published
FROM margins GROUP BY place, baseline ORDER BY place, baseline
