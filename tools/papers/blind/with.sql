-- `trials` is a row a run of the sound profile. `ways` is the same for the comparison with an anchor, in which a move is
-- a handover, or an addition or release of the SCG. One that fails is not a link failure too.
WITH worlds AS (
  SELECT run, group_concat('`' || name || '=' || value || '`', ' ') AS world FROM overrides
  WHERE name IN ('users', 'decorrelation_m', 'blockage') AND name || '=' || value <> 'users=78' GROUP BY run),
options AS (
  SELECT run, group_concat(substr(name, length('policy..' || policy) + 1) || '=' || value, ' ') AS options
  FROM overrides JOIN runs USING (run) WHERE name LIKE 'policy.%' GROUP BY run),
trials AS MATERIALIZED (
  SELECT searches.*, coalesce(world, 'Default') AS world, '`' || policy || coalesce(' ' || options, '') || '`' AS setting
  FROM searches LEFT JOIN worlds USING (run) LEFT JOIN options USING (run)
  WHERE run IN (SELECT run FROM runs WHERE status = 'complete')),
changes AS (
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
  FROM summary s LEFT JOIN options USING (run) LEFT JOIN changes c USING (run) WHERE status = 'complete')
