-- Failures by place, in squares of a fortieth of the area's side, and at least 25 m.
WITH placed AS MATERIALIZED (SELECT x_m, y_m FROM losses WHERE run = :run AND x_m NOTNULL),
grid AS MATERIALIZED (
  SELECT max(25, ceil(max(max(x_m) - min(x_m), max(y_m) - min(y_m)) / 40)) AS side_m FROM placed)
SELECT round(avg(x_m), 1) AS x_m, round(avg(y_m), 1) AS y_m, side_m, count(*) AS failures
FROM grid CROSS JOIN placed GROUP BY round(x_m / side_m), round(y_m / side_m) ORDER BY failures DESC, 1, 2;
