-- When each secondary cell served.
WITH edges AS MATERIALIZED (
  SELECT ue, target AS cell, complete_ms AS t_ms, iif(kind GLOB 'scg_*', 'PSCell', 'SCell') AS role FROM secondary_changes
  WHERE run = :run AND ue BETWEEN :first_ue AND :last_ue AND kind <> 'mcg_recovery' AND outcome = 'success' AND target NOTNULL
  UNION ALL
  SELECT ue, source, execute_ms, NULL FROM secondary_changes
  WHERE run = :run AND ue BETWEEN :first_ue AND :last_ue AND kind <> 'mcg_recovery' AND source NOTNULL AND execute_ms NOTNULL
), stays AS (
  SELECT ue, cell, role, t_ms AS from_ms, lead(t_ms) OVER (PARTITION BY ue, cell ORDER BY t_ms, role ISNULL) AS to_ms FROM edges)
SELECT * FROM stays WHERE role NOTNULL AND from_ms <= :until_ms AND coalesce(to_ms, :since_ms) >= :since_ms ORDER BY from_ms LIMIT 30000;
SELECT 'Thinned to the first 30,000 stays in secondary cells.' WHERE :rows = 30000;
