-- Means over the maps with 95% intervals, and the ratio of those means, paired by map
, pairs AS (SELECT o.*, a.failures AS a_failures, a.ping_pongs AS a_ping_pongs, a.handovers AS a_handovers,
                   a.mean_rate_mbps AS a_rate, a.p5_mbps AS a_p5
            FROM figures o JOIN figures a USING (seed) WHERE a.policy = 'a3' AND o.policy <> 'a3'),
long (place, figure, a3, own) AS (
  SELECT 1, 'failures', a_failures, failures FROM pairs
  UNION ALL SELECT 2, 'ping_pongs', a_ping_pongs, ping_pongs FROM pairs
  UNION ALL SELECT 3, 'handovers', a_handovers, handovers FROM pairs
  UNION ALL SELECT 4, 'mean_mbps', a_rate, mean_rate_mbps FROM pairs
  UNION ALL SELECT 5, 'p5_mbps', a_p5, p5_mbps FROM pairs),
ratios AS (SELECT place, total(own) / sum(a3) AS ratio FROM long GROUP BY place)
SELECT figure, format('%.2f ± %.2f', avg(a3), ci95(a3)) AS a3, format('%.2f ± %.2f', avg(own), ci95(own)) AS adapted,
       iif(ratio ISNULL, NULL, format('%.2f ± %.2f', ratio, ci95(own - ratio * a3) / avg(a3))) AS ratio
FROM long JOIN ratios USING (place) GROUP BY place ORDER BY place
