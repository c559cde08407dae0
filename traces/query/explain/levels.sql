-- The levels that the UE held at :t, as far as the trace has them.

CREATE TEMP TABLE seen AS
SELECT samples.*, carrier, rat FROM stay, samples JOIN places ON places.cell = samples.cell
WHERE samples.rowid = (SELECT rowid FROM samples WHERE run = :run AND t_ms <= :t AND ue = :ue ORDER BY rowid DESC LIMIT 1)
  AND samples.cell = stay.cell AND samples.t_ms >= stay.t_ms;

-- What the levels in `seen` are.
CREATE TEMP TABLE scale AS
SELECT quantity, iif(quantity = 'rsrp', 'dBm', 'dB') AS unit
FROM (SELECT coalesce((SELECT quantity FROM (
        SELECT max(id), configuration, quantity, for_handover FROM configured
        WHERE configuration AND t_ms <= (SELECT t_ms FROM seen)
        GROUP BY configuration) WHERE quantity NOTNULL AND for_handover ORDER BY configuration), 'rsrp') AS quantity);

-- The neighbours that each trigger would test.
CREATE TEMP TABLE covered AS
SELECT configuration, p.* FROM rules r, seen, places p
WHERE (on_neighbours OR event = 'periodic') AND p.cell <> seen.cell
  AND NOT (event LIKE 'b_' AND p.rat = seen.rat) AND coalesce(r.carrier, p.carrier) = p.carrier
  AND (NOT scg_only OR p.carrier IN (seen.carrier, r.carrier) OR event LIKE 'b_')
  AND carriers <> iif(p.carrier = seen.carrier, 'other', 'serving')
  AND (configuration OR p.cell IN (SELECT peer FROM candidates WHERE ready));

-- How often gaps would give a result for each carrier, if it had them to itself.
CREATE TEMP TABLE gap_intervals AS
SELECT carrier, coalesce(value * (SELECT value FROM settings WHERE name = 'measurement.gaps_per_result'),
                         CASE WHEN rat = 'lte' THEN max(480, value) WHEN rat = 'mmwave' OR freq_mhz >= 24250 THEN 40 * max(value, 20)
                              ELSE max(200, 8 * value) END) AS alone_ms
FROM settings, places WHERE name = 'measurement.gap_period_ms' GROUP BY carrier;

-- Gaps give results at equal intervals (doc/measurement.md). A change in the set of carriers
-- restarts them without an event, so the interval is NULL where there may have been one.
CREATE TEMP TABLE gaps AS
WITH latest AS (
  SELECT max(n), kind, log.t_ms AS start_ms, carrier FROM log, seen
  WHERE kind IN ('gaps_start', 'gaps_stop') AND log.t_ms <= seen.t_ms
)
SELECT start_ms, max(
  (SELECT value FROM settings WHERE name = 'measurement.period_ms'),
  (SELECT alone_ms FROM seen JOIN places p ON p.cell = neighbour JOIN gap_intervals g ON g.carrier = p.carrier)
  * CASE WHEN (SELECT count(DISTINCT carrier) FROM places) = 2 THEN 1
         WHEN NOT EXISTS (SELECT * FROM rules WHERE NOT configuration) AND NOT EXISTS (SELECT * FROM configured WHERE NOT for_handover)
          AND NOT EXISTS (SELECT * FROM triggers WHERE run = :run AND ue = :ue AND t_ms > start_ms AND t_ms <= :t)
         THEN (SELECT count(DISTINCT carrier) FROM covered WHERE carrier <> latest.carrier) END) AS interval_ms
FROM latest WHERE kind = 'gaps_start';

CREATE TEMP TABLE measured AS
SELECT m.cell, max(m.t_ms) AS t_ms, raw_dbm, filtered_dbm FROM seen CROSS JOIN measurements m
WHERE m.run = :run AND m.ue = :ue AND m.t_ms <= seen.t_ms GROUP BY m.cell;

-- `t_ms` is when the value was measured, and NULL if the trace does not tell. No signal is a NULL value.
CREATE TEMP TABLE readings (cell, quantity, unfiltered, value, t_ms, age, PRIMARY KEY (cell, quantity, unfiltered));

INSERT INTO readings
SELECT cell, quantity, 0, level, t_ms, '' FROM seen, scale
UNION ALL
SELECT neighbour, quantity, 0, neighbour_level, CASE
    WHEN p.carrier = seen.carrier OR p.carrier IN (SELECT carrier FROM secondaries WHERE since_ms <= seen.t_ms)
      OR (SELECT value FROM settings WHERE name = 'measurement.gaps') = 'false' THEN t_ms
    ELSE coalesce((SELECT t_ms FROM measured WHERE cell = neighbour),
                  (SELECT ceil(round((start_ms + results * interval_ms) / value, 6)) * value
                   FROM (SELECT *, floor(round((seen.t_ms - start_ms) / interval_ms, 9)) AS results FROM gaps), settings
                   WHERE results AND name = 'measurement.period_ms')) END, ''
FROM seen JOIN places p ON p.cell = neighbour, scale;

-- A value from before the present gaps may have been forgotten, unless a trigger is using it.
INSERT OR IGNORE INTO readings
SELECT m.cell, 'rsrp', 0, filtered_dbm, m.t_ms, '' FROM measured m JOIN places p USING (cell), seen
WHERE m.t_ms = seen.t_ms OR p.carrier <> seen.carrier
  AND (m.t_ms > (SELECT start_ms FROM gaps) OR m.cell IN (SELECT peer FROM marks WHERE kind IN ('ttt_start', 'ttt_expiry')))
  AND m.t_ms = (SELECT max(t_ms) FROM measured JOIN places USING (cell) WHERE carrier = p.carrier);

-- The trace has LTM's L1-RSRP only where that is one sample, taken at each tick. Without a filter it is the L3 level.
INSERT OR IGNORE INTO readings
SELECT cell, quantity, 1, raw_dbm, t_ms, '' FROM readings JOIN measured USING (cell, t_ms) WHERE quantity = 'rsrp'
UNION ALL
SELECT cell, quantity, 1, value, t_ms, '' FROM readings
WHERE (SELECT value FROM settings WHERE name = 'measurement.filter_k') = 0;

DELETE FROM readings WHERE unfiltered AND (
  (SELECT count(DISTINCT value) FROM settings WHERE name IN ('measurement.sample_ms', 'measurement.period_ms')) > 1
  OR (SELECT value FROM settings WHERE name = 'beam_management.l1_window_ms') > 0);

UPDATE readings SET age = coalesce(' (measured at ' || s(t_ms) || ', ' || ms(:t - t_ms) || ' ago)',
                                   ' (measured in gaps, so perhaps earlier)')
WHERE t_ms ISNULL OR round(t_ms, 3) < (SELECT round(t_ms, 3) FROM seen);
