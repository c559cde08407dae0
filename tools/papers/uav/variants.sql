-- The tuned variant beside the faithful one, against A3
, variants AS (
  SELECT world, speed_kmh, policy,
         iif(value = 'tuned', NULL, cut_pct) AS faithful_cut, iif(value = 'tuned', cut_pct, NULL) AS tuned_cut,
         iif(value = 'tuned', NULL, gain_pct) AS faithful_gain, iif(value = 'tuned', gain_pct, NULL) AS tuned_gain
  FROM flights JOIN parameters USING (run) WHERE name = 'variant' AND policy <> 'a3')
SELECT world AS Profile, speed_kmh AS "km/h", '`' || policy || '`' AS Policy,
       interval(faithful_cut, 0) AS "Reduction, %: faithful", interval(tuned_cut, 0) AS Tuned,
       interval(faithful_gain, 1) AS "Throughput over A3, %: faithful", interval(tuned_gain, 1) AS Tuned
FROM variants GROUP BY world, speed_kmh, policy ORDER BY world, speed_kmh, instr('a3 qlearning dqn prqf', variants.policy)
