-- The coverage that UEs met.
-- Level: events
WITH RECURSIVE ends AS MATERIALIZED (
  SELECT (SELECT min(rowid) FROM samples WHERE run = :run) AS first,
         (SELECT max(rowid) FROM samples WHERE run = :run) AS last
), blocks (start) AS (
  -- Up to 200 blocks of 1,000 rows, spread over the run.
  SELECT first FROM ends
  UNION ALL
  SELECT start + max(1000, (last - first) / 200 + 1) FROM blocks, ends WHERE start <= last
), seen AS MATERIALIZED (
  SELECT x_m, y_m, rsrp_dbm, sinr_db FROM blocks CROSS JOIN samples
  WHERE samples.rowid BETWEEN start AND start + 999 AND +run = :run
), grid AS MATERIALIZED (
  SELECT max(1, ceil(max(max(x_m) - min(x_m), max(y_m) - min(y_m)) / 50)) AS side_m
  FROM (SELECT x_m, y_m FROM seen UNION ALL SELECT x_m, y_m FROM cells WHERE run = :run)
)
SELECT round(x_m / side_m) * side_m AS x_m, round(y_m / side_m) * side_m AS y_m, side_m,
       round(avg(rsrp_dbm), 1) AS rsrp_dbm, round(avg(sinr_db), 1) AS sinr_db
FROM grid CROSS JOIN seen GROUP BY 1, 2;
SELECT 'Coverage is from at most 200,000 samples, of all UEs, spread over the run.'
WHERE (SELECT max(rowid) FROM samples WHERE run = :run) - (SELECT min(rowid) FROM samples WHERE run = :run) >= 200000;
