-- The twenty places, each at most 75 m across, with the most failures and then the most ping-pongs.
WITH faults AS MATERIALIZED (
  SELECT *, CAST(floor(x_m / 25) AS INTEGER) AS i, CAST(floor(y_m / 25) AS INTEGER) AS j
  FROM (SELECT ue, cell, x_m, y_m, 1 AS failed, class, no_data_ms FROM losses WHERE run = :run
        UNION ALL SELECT ue, source, x_m, y_m, 0, NULL, NULL FROM ping_pongs WHERE run = :run)
  WHERE x_m NOTNULL),
squares AS MATERIALIZED (SELECT i, j, sum(failed) AS failures, count(*) AS faults FROM faults GROUP BY i, j),
steps (step) AS (VALUES (-1), (0), (1)),
-- A grid alone would cut a corner in two, so each square joins the worst block of 3 by 3 that holds it.
touching AS MATERIALIZED (
  SELECT squares.*, i + east.step AS near_i, j + north.step AS near_j FROM squares, steps east, steps north),
ranked AS MATERIALIZED (
  SELECT near_i, near_j, row_number() OVER (ORDER BY sum(failures) DESC, sum(faults) DESC, near_i, near_j) AS place
  FROM touching GROUP BY near_i, near_j),
joined AS MATERIALIZED (SELECT i, j, min(place) AS place FROM touching JOIN ranked USING (near_i, near_j) GROUP BY i, j)
SELECT round(avg(x_m), 1) AS x_m, round(avg(y_m), 1) AS y_m, lat_lon(avg(x_m), avg(y_m), lat_deg, lon_deg) AS lat_lon,
       sum(failed) AS failures, sum(NOT failed) AS ping_pongs, count(DISTINCT ue) AS ues,
       count(*) FILTER (WHERE class = 'too_late') AS too_late, count(*) FILTER (WHERE class = 'coverage') AS coverage,
       sum(no_data_ms) AS no_data_ms, group_concat(DISTINCT cell) AS cells
FROM faults JOIN joined USING (i, j) LEFT JOIN origins ON origins.run = :run
GROUP BY place ORDER BY failures DESC, ping_pongs DESC, place
LIMIT 20
