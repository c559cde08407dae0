-- The paths and signal levels.
-- Level: events
WITH pair_offsets AS MATERIALIZED (SELECT rowid AS id, * FROM offsets WHERE run = :run)
SELECT ue, t_ms, round(x_m, 1) AS x_m, round(y_m, 1) AS y_m, cell, round(sinr_db, 2) AS sinr_db,
       round(out_sinr_db, 2) AS out_sinr_db, round(in_sinr_db, 2) AS in_sinr_db,
       round(uplink_sinr_db, 2) AS uplink_sinr_db,
       round(level, 2) AS level, neighbour, round(neighbour_level, 2) AS neighbour_level,
       (SELECT offset_db FROM pair_offsets o WHERE (o.cell, o.neighbour) = (samples.cell, samples.neighbour) AND o.t_ms <= samples.t_ms
        ORDER BY o.t_ms DESC, id DESC) AS pair_offset_db
FROM samples WHERE run = :run AND rowid <= :last_sample
  AND ue BETWEEN :first_ue AND :last_ue AND t_ms BETWEEN :since_ms AND :until_ms
ORDER BY rowid;
SELECT :thinned;
