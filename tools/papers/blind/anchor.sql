-- Handing over, against keeping LTE as the anchor: means over seeds, with the half-widths of their 95% intervals
-- A move is a handover, or an addition or release of the SCG. One that fails is not a link failure too.
, changes AS (
  SELECT run, count(*) FILTER (WHERE outcome = 'success') AS moves,
         count(*) FILTER (WHERE kind <> 'scg_failure' AND outcome IN ('failed', 'rejected')) AS failed_moves,
         count(*) FILTER (WHERE kind = 'scg_failure' AND cause <> 't304') AS link_failures
  FROM secondary_changes JOIN runs USING (run)
  WHERE coalesce(decision_ms, execute_ms) >= warmup_s * 1000 GROUP BY run),
ways AS MATERIALIZED (
  SELECT run, seed, mean_rate_mbps, no_data_ratio * ue_seconds AS no_data_s, gap_ratio * ue_seconds AS gap_s,
         coalesce((SELECT value FROM parameters WHERE run = s.run AND name = 'fading.blockage.depth_db'), 0) AS blockage_db,
         coalesce((SELECT 'anchor, ' || value FROM overrides WHERE run = s.run AND name = 'dual_connectivity.bearer'),
                  policy || iif(options NOTNULL, ', everywhere', '')) AS way,
         handovers + coalesce(c.moves, 0) AS moves,
         handover_failures + rejections + coalesce(c.failed_moves, 0) AS failed_moves,
         s.link_failures AS pcell_failures, coalesce(c.link_failures, 0) AS scg_failures
  FROM summary s LEFT JOIN options USING (run) LEFT JOIN changes c USING (run) WHERE status = 'complete'),
paired AS (
  SELECT w.*, 100 * w.mean_rate_mbps / s.mean_rate_mbps AS rate_pct
  FROM ways w JOIN ways s USING (blockage_db, seed) WHERE s.way = 'gap_assisted')
SELECT blockage_db, way,
       printf('%.0f ± %.0f', avg(mean_rate_mbps), ci95(mean_rate_mbps)) AS mbps,
       printf('%.1f ± %.1f', avg(rate_pct), ci95(rate_pct)) AS throughput_pct,
       printf('%.0f ± %.0f', avg(no_data_s), ci95(no_data_s)) AS no_data_s,
       printf('%.0f ± %.0f', avg(gap_s), ci95(gap_s)) AS gap_s,
       printf('%.0f ± %.0f', avg(moves), ci95(moves)) AS moves,
       printf('%.1f ± %.1f', avg(failed_moves), ci95(failed_moves)) AS failed_moves,
       printf('%.0f ± %.0f', avg(pcell_failures), ci95(pcell_failures)) AS pcell_failures,
       printf('%.0f ± %.0f', avg(scg_failures), ci95(scg_failures)) AS scg_failures
FROM paired GROUP BY blockage_db, way ORDER BY blockage_db, min(run)
