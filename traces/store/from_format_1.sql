-- What format 1 did not store, where the rest tells it.
UPDATE triggers SET
  serving_above = iif(event = 'a1', entry_bar(event, threshold, hysteresis, 0), NULL),
  serving_below = iif(event IN ('a2', 'a5', 'b2'), entry_bar('a2', threshold, hysteresis, 0), NULL),
  neighbour_above = iif(event IN ('a4', 'a5', 'b1', 'b2'), entry_bar(event, coalesce(threshold2, threshold), hysteresis, 0), NULL),
  lead_above = iif(event = 'a3', entry_bar(event, offset_db, hysteresis, 0), NULL),
  cio_from_lte = counts_cio(event, true)
WHERE cio_from_lte ISNULL;

-- It had only the downlink.
UPDATE flows SET direction = 'downlink' WHERE direction ISNULL;

-- Its handovers and failures had no positions. Each takes that of the nearest sample.
CREATE TEMP TABLE unplaced AS
SELECT e.*, value AS period_ms FROM (
  SELECT 'handovers' AS source, rowid AS id, run, ue, coalesce(execute_ms, decision_ms) AS t_ms FROM handovers WHERE x_m ISNULL
  UNION ALL SELECT 'failures', rowid, run, ue, t_ms FROM failures WHERE x_m ISNULL) e
JOIN parameters p ON p.run = e.run AND name = 'measurement.period_ms';
CREATE INDEX temp.unplaced_by_time ON unplaced (run, ue, t_ms);
CREATE TEMP TABLE placed AS
SELECT source, id, x_m, y_m, z_m, min(abs(s.t_ms - e.t_ms))
FROM (SELECT max(period_ms) AS reach_ms FROM unplaced HAVING count(*)) CROSS JOIN samples s
CROSS JOIN unplaced e ON e.run = s.run AND e.ue = s.ue AND e.t_ms BETWEEN s.t_ms - reach_ms AND s.t_ms + reach_ms
GROUP BY source, id;
UPDATE handovers SET x_m = p.x_m, y_m = p.y_m, z_m = p.z_m FROM placed p WHERE p.source = 'handovers' AND id = handovers.rowid;
UPDATE failures SET x_m = p.x_m, y_m = p.y_m, z_m = p.z_m FROM placed p WHERE p.source = 'failures' AND id = failures.rowid;
DROP TABLE unplaced;
DROP TABLE placed;
