-- The levels of cells beyond the best neighbour.
-- Level: full
SELECT ue, t_ms, cell, round(filtered_dbm, 2) AS filtered_dbm FROM measurements
WHERE run = :run AND rowid <= :last_measurement
  AND ue BETWEEN :first_ue AND :last_ue AND t_ms BETWEEN :since_ms AND :until_ms
  AND (+ue, +cell) IN (SELECT ue, source FROM handovers WHERE run = :run
                       UNION SELECT ue, target FROM handovers WHERE run = :run)
ORDER BY rowid LIMIT 30000;
SELECT 'Cells beyond the best neighbour are thinned to their first 30,000 measurements.' WHERE :rows = 30000;
