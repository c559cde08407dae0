-- The beam of each serving cell, at the samples where either changes.
-- Level: events
WITH links AS (
  SELECT ue, t_ms, 'PCell' AS role, cell, beam FROM (SELECT 1 FROM beam_switches WHERE run = :run LIMIT 1) CROSS JOIN samples
  WHERE run = :run AND samples.rowid <= :last_sample
  UNION ALL SELECT ue, t_ms, 'PSCell', cell, beam FROM secondary_samples WHERE run = :run AND role = 'pscell'
), changes AS (
  SELECT *, (cell, beam) IS NOT (lag(cell) OVER link, lag(beam) OVER link) AS is_new FROM links
  WHERE ue BETWEEN :first_ue AND :last_ue AND t_ms BETWEEN :since_ms AND :until_ms
  WINDOW link AS (PARTITION BY ue, role ORDER BY t_ms))
SELECT ue, t_ms, role, cell, beam FROM changes WHERE is_new AND cell NOTNULL;
SELECT :thinned;
