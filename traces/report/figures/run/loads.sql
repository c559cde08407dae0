-- The load of the 24 busiest cells, in up to 200 steps of time, if any cell's reached 1%.
-- Level: events
WITH busiest AS MATERIALIZED (
  SELECT cell FROM loads WHERE run = :run AND (SELECT max(load) FROM loads WHERE run = :run) >= 0.01
  GROUP BY cell ORDER BY total(load) DESC, cell LIMIT 24
), steps AS MATERIALIZED (
  SELECT max(t_ms) AS last_ms, ceil(max(t_ms) / 200000.0) * 1000 AS step_ms FROM loads WHERE run = :run
), binned AS (
  SELECT *, (ceil(t_ms / step_ms) - 1) * step_ms AS from_ms FROM steps CROSS JOIN loads WHERE run = :run AND cell IN busiest)
-- A second in which a cell carried nothing has no row.
SELECT cell, direction, from_ms, min(from_ms + step_ms, last_ms) AS to_ms,
       round(total(load) / ceil(min(step_ms, last_ms - from_ms) / 1000.0), 3) AS load, max(ues) AS ues
FROM binned GROUP BY cell, direction, from_ms;
SELECT printf('Thinned to the 24 busiest of %,d cells that carried anything.', count(DISTINCT cell))
FROM loads WHERE run = :run HAVING :rows AND count(DISTINCT cell) > 24;
