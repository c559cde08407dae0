-- The directed pairs of cells with the most faults, or else the largest offsets.
WITH last AS MATERIALIZED (
  SELECT cell AS source, neighbour AS target, offset_db, max(rowid) FROM offsets WHERE run = :run GROUP BY 1, 2
), pairs AS MATERIALIZED (
  SELECT source, target, total(handovers) AS handovers, total(too_late) AS too_late, total(too_early) AS too_early,
         total(wrong_cell) AS wrong_cell, total(ping_pongs) AS ping_pongs, total(offset_db) AS offset_db
  FROM (SELECT source, target, handovers, too_late, too_early, wrong_cell, ping_pongs, 0 AS offset_db FROM cell_pairs WHERE run = :run
        UNION ALL SELECT source, target, 0, 0, 0, 0, 0, offset_db FROM last)
  GROUP BY 1, 2)
SELECT *, count(*) OVER () AS pairs FROM pairs WHERE too_late + too_early + wrong_cell + ping_pongs > 0 OR offset_db <> 0
ORDER BY too_late + too_early + wrong_cell DESC, ping_pongs DESC, abs(offset_db) DESC, source, target
LIMIT 200;
