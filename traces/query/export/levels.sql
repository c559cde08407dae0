-- A run's levels as a log with a row for each time, UE and cell. Fifteen figures keep every bit of one.
-- A log tells the cell groups apart by `technology`, so the secondary group is NR and the master LTE.
-- Needs --trace full.
WITH places AS MATERIALIZED (
  SELECT t_ms, ue, cell, x_m, y_m, z_m FROM samples WHERE run = :run
), pscells AS MATERIALIZED (
  SELECT t_ms, ue, cell, min(is_leaving) FROM (
    SELECT t_ms, ue, cell, 0 AS is_leaving FROM secondary_samples WHERE run = :run AND role = 'pscell'
    UNION ALL
    -- None serves during a change, which a log would take for a release and an addition.
    SELECT t_ms, ue, source, 1 FROM secondary_changes CROSS JOIN places USING (ue)
    WHERE run = :run AND kind IN ('scg_change', 'scg_keep') AND t_ms BETWEEN execute_ms AND complete_ms)
  GROUP BY t_ms, ue
)
SELECT m.t_ms, m.ue, m.cell, c.carrier, m.raw_dbm AS rsrp_dbm, m.cell IS p.cell AS is_serving,
       p.x_m, p.y_m, p.z_m, iif(c.scg_only, 'NR', 'LTE') AS technology, p.cell AS serving, s.cell AS pscell
FROM measurements AS m
CROSS JOIN cells AS c ON c.run = m.run AND c.cell = m.cell
LEFT JOIN places AS p ON p.t_ms = m.t_ms AND p.ue = m.ue
LEFT JOIN pscells AS s ON s.t_ms = m.t_ms AND s.ue = m.ue
WHERE m.run = :run
ORDER BY m.t_ms, m.ue, m.cell
