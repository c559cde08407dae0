-- Each loss of the link.
WITH listed AS MATERIALIZED (
  SELECT * FROM losses WHERE run = :run
  ORDER BY NOT (ue BETWEEN :first_ue AND :last_ue AND t_ms BETWEEN :since_ms AND :until_ms), t_ms
  LIMIT 2000)
SELECT f.ue, t_ms, cell, cause, class, state, source, lost_ms, recovered_ms, recovered_cell, no_data_ms, forwarded, dropped
FROM listed f LEFT JOIN transfers t ON (t.run, t.ue, t.left_ms) = (f.run, f.ue, f.lost_ms)
ORDER BY t_ms, f.ue;
SELECT printf('Thinned to 2,000 of %,d failures.', count(*)) FROM losses WHERE run = :run HAVING count(*) > :rows;
