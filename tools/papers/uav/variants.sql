-- The tuned variant beside the faithful one: the cut in handovers and the gain in rate, from A3's
SELECT profile, layout, speed_kmh, policy, value AS variant, round(avg(cut_pct), 1) AS cut_pct, round(ci95(cut_pct), 1) AS cut_ci,
       round(avg(gain_pct), 1) AS gain_pct, round(ci95(gain_pct), 1) AS gain_ci, round(avg(outage_pct), 1) AS outage_pct
FROM flights JOIN parameters USING (run) WHERE name = 'variant'
GROUP BY 1, 2, 3, 4, 5 ORDER BY profile, layout DESC, speed_kmh, min(run)
