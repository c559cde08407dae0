-- Each run's figures, and its setting of A3.
WITH figures AS MATERIALIZED (
  SELECT policy, seed, failures, ping_pongs, handovers, mean_rate_mbps,
         (SELECT percentile(mean_rate_mbps, 5) FROM ues WHERE run = s.run) AS p5_mbps,
         (SELECT group_concat(name || '=' || value, ' ') FROM overrides
          WHERE run = s.run AND (name GLOB 'policy.a3.*' OR name = 'handover.execute_offset_db')) AS setting
  FROM summary s WHERE status = 'complete')
