-- `flights` is a row a run, with its cut in handovers and gain in rate from A3's in the same world and on the same seed.
WITH settings AS (
  SELECT run, max(value) FILTER (WHERE name = 'profile') AS profile,
         max(value) FILTER (WHERE name = 'layout') AS layout,
         cast(max(value) FILTER (WHERE name = 'speed_kmh') AS integer) AS speed_kmh
  FROM parameters WHERE name IN ('profile', 'layout', 'speed_kmh') GROUP BY run),
totals AS MATERIALIZED (
  SELECT run, profile, layout, speed_kmh, policy, overrides, seed, ues, duration_s,
         1.0 * handovers / ues AS handovers, mean_rate_mbps AS mbps, 100 * outage_ratio AS outage_pct
  FROM settings JOIN summary USING (run) WHERE status = 'complete'),
flights AS MATERIALIZED (
  SELECT t.*, 100 * (1 - t.handovers / a3.handovers) AS cut_pct, 100 * (t.mbps / a3.mbps - 1) AS gain_pct,
         iif(profile = 'paper', 'Paper', 'Sound') || iif(layout = '5g', ', 5G-dominant', '') AS world
  FROM totals t JOIN totals a3 USING (profile, layout, speed_kmh, seed) WHERE a3.policy = 'a3')
