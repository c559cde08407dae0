-- Means for a flight, beside the published ones
, published (world, speed_kmh, policy, published_cut, published_mbps) AS (VALUES
  ('Paper', 100, 'a3', NULL, '29.90'), ('Paper', 120, 'a3', NULL, '30.45'),
  ('Paper', 100, 'qlearning', 69, '26.91'), ('Paper', 120, 'qlearning', 67, '26.18'),
  ('Paper', 100, 'dqn', 58, '29.15'), ('Paper', 120, 'dqn', 59, '30.42'),
  ('Paper', 100, 'prqf', 84, '31.27'), ('Paper', 120, 'prqf', 83, '31.60'),
  ('Paper, 5G-dominant', 100, 'qlearning', 68, NULL), ('Paper, 5G-dominant', 120, 'qlearning', 66, NULL),
  ('Paper, 5G-dominant', 100, 'dqn', 58, NULL), ('Paper, 5G-dominant', 120, 'dqn', 56, NULL),
  ('Paper, 5G-dominant', 100, 'prqf', 80, '39.65'), ('Paper, 5G-dominant', 120, 'prqf', 77, '33.46'))
SELECT world AS Profile, speed_kmh AS "km/h", '`' || policy || '`' AS Policy, interval(handovers, 0) AS Handovers,
       iif(policy = 'a3', NULL, interval(cut_pct, 0)) AS "Reduction, %", published_cut AS "Published, %",
       interval(mbps, 1) AS "Mbit/s", published_mbps AS "Published, Mbit/s", interval(outage_pct, 1) AS "Outage, %"
FROM flights LEFT JOIN published USING (world, speed_kmh, policy)
WHERE world <> 'Sound, 5G-dominant' GROUP BY world, speed_kmh, policy ORDER BY world, speed_kmh, instr('a3 qlearning dqn prqf', flights.policy)
