-- The offsets of cell pairs as the run ended; with `--csv`, a file for `offsets.path`.
SELECT cell, neighbour, offset_db
FROM (SELECT cell, neighbour, offset_db, max(rowid) FROM offsets WHERE run = :run GROUP BY cell, neighbour)
WHERE offset_db <> 0 ORDER BY cell, neighbour
