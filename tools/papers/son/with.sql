-- Each run's figures, and its setting of A3. `ratios` is the ratio of the adaptive policy's mean to A3's, paired by map.
WITH figures AS MATERIALIZED (
  SELECT policy, seed, failures, ping_pongs, handovers, mean_rate_mbps,
         (SELECT percentile(mean_rate_mbps, 5) FROM ues WHERE run = s.run) AS p5_mbps,
         (SELECT group_concat(name || '=' || value, ' ') FROM overrides
          WHERE run = s.run AND (name GLOB 'policy.a3.*' OR name = 'handover.execute_offset_db')) AS setting
  FROM summary s WHERE status = 'complete'),
pairs AS (
  SELECT o.*, a.failures AS a3_failures, a.ping_pongs AS a3_ping_pongs, a.handovers AS a3_handovers,
         a.mean_rate_mbps AS a3_rate, a.p5_mbps AS a3_p5,
         '`' || replace(replace(a.setting, 'policy.a3.', ''), 'handover.', '') || '`' AS a3_setting
  FROM figures o JOIN figures a USING (seed) WHERE a.policy = 'a3' AND o.policy <> 'a3'),
long (figure, a3, own) AS (
  SELECT 'failures', a3_failures, failures FROM pairs
  UNION ALL SELECT 'handovers', a3_handovers, handovers FROM pairs
  UNION ALL SELECT 'mean', a3_rate, mean_rate_mbps FROM pairs
  UNION ALL SELECT 'p5', a3_p5, p5_mbps FROM pairs),
ratios AS (
  SELECT figure, iif(ratio ISNULL, NULL, format('%.2f ± %.2f', ratio, ci95(own - ratio * a3) / avg(a3))) AS text
  FROM long JOIN (SELECT figure, total(own) / sum(a3) AS ratio FROM long GROUP BY figure) USING (figure) GROUP BY figure)
