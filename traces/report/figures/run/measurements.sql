-- The levels, also before the filter, of the cells that a UE moved between.
-- Level: full
SELECT ue, t_ms, cell, round(raw_dbm, 2) AS raw_dbm, round(filtered_dbm, 2) AS filtered_dbm FROM measurements
WHERE run = :run AND rowid <= :last_measurement
  AND ue BETWEEN :first_ue AND :last_ue AND t_ms BETWEEN :since_ms AND :until_ms
  AND (+ue, +cell) IN (SELECT ue, source FROM handovers WHERE run = :run
                       UNION SELECT ue, target FROM handovers WHERE run = :run
                       UNION SELECT ue, source FROM secondary_changes WHERE run = :run
                       UNION SELECT ue, target FROM secondary_changes WHERE run = :run
                       UNION SELECT ue, pcell FROM secondary_changes WHERE run = :run
                       UNION SELECT ue, cell FROM failures WHERE run = :run
                       UNION SELECT ue, recovered_cell FROM failures WHERE run = :run)
ORDER BY rowid LIMIT 30000;
SELECT 'Cells beyond the best neighbour are thinned to their first 30,000 measurements.' WHERE :rows = 30000;
