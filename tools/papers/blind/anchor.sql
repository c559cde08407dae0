-- Handing over, against keeping LTE as the anchor
, paired AS (
  SELECT w.*, 100 * w.mean_rate_mbps / s.mean_rate_mbps AS rate_pct
  FROM ways w JOIN ways s USING (blockage_db, seed) WHERE s.way = 'gap_assisted')
SELECT format('%g', blockage_db) AS "Blockage, dB",
       CASE way WHEN 'anchor, scg' THEN 'Anchor, SCG bearer' WHEN 'anchor, split' THEN 'Anchor, split bearer'
                ELSE replace('`' || way || '`', ', everywhere`', '`, everywhere') END AS Procedure,
       interval(mean_rate_mbps, 0) AS "Mbit/s", interval(rate_pct, 1) AS "% of standard", interval(no_data_s, 0) AS "No data, s",
       interval(gap_s, 0) AS "Gaps, s", interval(moves, 0) AS "Handovers or SCG changes", interval(failed_moves, 0) AS "Failed",
       interval(pcell_failures, 0) AS "PCell RLFs", interval(scg_failures, 0) AS "SCG RLFs"
FROM paired GROUP BY blockage_db, way ORDER BY blockage_db, way LIKE 'anchor%', way LIKE '%everywhere', way
