-- Each trigger against the levels, by the entering conditions of TS 38.331, 5.5.4; then its timers.

-- The neighbours to speak of: the nearest to the bar, those whose timer runs, and the last to fire.
CREATE TEMP TABLE subjects AS
WITH tested AS MATERIALIZED (
  SELECT r.configuration, detail, c.cell, value,
         carrier_offset_db + (cio_db + coalesce(o.db, 0)) * counts_cio(event, seen.rat = 'lte') AS other_db
  FROM seen, rules r JOIN covered c USING (configuration)
  LEFT JOIN pair_offsets o ON (o.serving, o.other) = (seen.cell, c.cell)
  LEFT JOIN readings v ON (v.cell, v.quantity, v.unfiltered) = (c.cell, r.quantity, r.unfiltered)
  WHERE on_neighbours
), marked AS MATERIALIZED (
  SELECT configuration, cell, other_db FROM tested t JOIN marks m ON m.detail = t.detail AND peer = cell
  WHERE kind = 'ttt_start' OR n = (SELECT max(n) FROM marks WHERE detail = t.detail AND kind = 'ttt_expiry')
), ranked AS (
  SELECT *, row_number() OVER (PARTITION BY configuration
                               ORDER BY value + other_db DESC, cell IS (SELECT neighbour FROM seen) DESC, cell) AS place
  FROM tested
)
SELECT * FROM marked
UNION
SELECT configuration, cell, other_db FROM ranked
WHERE place = 1 AND (value NOTNULL OR configuration NOT IN (SELECT configuration FROM marked)
                                      AND (NOT configuration OR cell = (SELECT neighbour FROM seen)));

WITH sides AS MATERIALIZED (
  SELECT r.*, t.cell AS other, other_db, cio_db + carrier_offset_db AS own_db, neighbour, z_m,
    iif(r.quantity = 'rsrp', 'dBm', 'dB') AS unit, own.value AS own, own.cell NOTNULL AS has_own,
    its.value AS its, its.cell NOTNULL AS has_its, its.age, own.cell NOTNULL AND own.value ISNULL AND rsrp_dbm ISNULL AS silent,
    NOT r.configuration AND t.cell IN (SELECT peer FROM candidates WHERE unconditional) AS unconditional,
    -- A candidate's values count only from its configuration, or the last switch, on.
    NOT r.configuration AND t.cell NOT IN (SELECT peer FROM marks WHERE detail = r.detail) AND EXISTS (
      SELECT * FROM candidates c, stay WHERE peer = t.cell
        AND coalesce(its.t_ms, iif(its.cell ISNULL, seen.t_ms, 0)) <= max(c.t_ms, stay.t_ms)) AS untested,
    its.cell NOTNULL AND its.t_ms ISNULL AS undated
  FROM seen JOIN places USING (cell), rules r LEFT JOIN subjects t USING (configuration)
  LEFT JOIN readings own ON (own.cell, own.quantity, own.unfiltered) = (seen.cell, r.quantity, r.unfiltered)
  LEFT JOIN readings its ON (its.cell, its.quantity, its.unfiltered) = (t.cell, r.quantity, r.unfiltered)
), testing AS (
  SELECT * FROM sides WHERE NOT on_neighbours OR other NOTNULL AND NOT unconditional AND NOT untested
), needs (configuration, other, subject, test, base_name, base, offsets_db, actual, measure, known, silent, age) AS (
  SELECT configuration, other, printf('needs a lead for cell %d', other), event, 'offset', offset_db, own_db - other_db,
         its - own, 'dB', has_own AND has_its, silent AND its NOTNULL, age FROM testing WHERE event = 'a3'
  UNION
  SELECT configuration, 0, 'needs the serving cell', iif(event = 'a1', event, 'a2'), 'threshold', threshold, 0,
         own, unit, has_own, silent, '' FROM testing WHERE event IN ('a1', 'a2', 'a5', 'b2')
  UNION
  SELECT configuration, other, printf('%sneeds cell %d', iif(threshold2 ISNULL, '', 'also '), other), event, 'threshold',
         coalesce(threshold2, threshold), -other_db, its, unit, has_its, 0, age FROM testing WHERE event IN ('a4', 'a5', 'b1', 'b2')
  UNION
  SELECT configuration, 0, 'needs a height', event, 'threshold', threshold, 0, z_m, 'm', 1, 0, ''
  FROM testing WHERE event IN ('h1', 'h2')
), bars AS (
  SELECT *, entry_sign(test) AS sign, entry_bar(test, base, hysteresis, offsets_db) AS bar,
         'it is ' || num(actual) || age AS reading FROM needs JOIN rules USING (configuration)
), lines AS (
  SELECT configuration, other, printf('%s %s %s %s (%s %s, hysteresis %s%s): ', subject, iif(sign > 0, 'over', 'under'), num(bar),
                                      measure, base_name, num(base), num(hysteresis),
                                      iif(offsets_db, ', cell and carrier offsets ' || num(offsets_db), ''))
    || CASE WHEN NOT known AND quantity <> 'rsrp' THEN printf('the trace does not hold that %s', upper(quantity))
            WHEN NOT known AND unfiltered AND complete AND NOT EXISTS (SELECT * FROM readings r WHERE r.unfiltered)
              THEN 'the trace does not hold L1-RSRP'
            WHEN NOT known THEN iif(complete, 'it was not measured in this period', 'that level needs --trace full')
            WHEN silent THEN 'the serving cell has no signal' || iif(event = 'a1', '', ', which is enough')
            WHEN actual ISNULL THEN 'there is no level to compare'
            WHEN abs(actual - bar) < 1e-5 THEN reading || ', and equal is not enough'
            WHEN sign * (actual - bar) > 0 THEN reading || ', which is enough'
            ELSE printf('%s, %s %s short', reading, iif(abs(actual - bar) < 0.005, 'under 0.01', num(abs(actual - bar))),
                        replace(measure, 'dBm', 'dB')) END AS text
  FROM bars, asked
  UNION ALL
  SELECT configuration, other, CASE
    WHEN event = 'periodic' THEN 'reports whatever the levels are'
    WHEN unconditional THEN printf('applies to cell %d, on another carrier, only as a reserve: as the policy''s choice it needs no lead', other)
    WHEN untested THEN printf('%s the first measurement of cell %d as a candidate', iif(undated, 'may still await', 'awaits'), other)
    WHEN neighbour ISNULL THEN 'has no neighbour to test'
    ELSE printf('does not cover the carrier of cell %d', neighbour) END
  FROM sides WHERE event = 'periodic' OR unconditional OR untested OR on_neighbours AND other ISNULL AND configuration
)
SELECT printf('%s %s.', name, text) FROM lines JOIN rules USING (configuration) ORDER BY NOT configuration, configuration, other;

-- Timers that run, the cells that fired, and the last timer that was cut short.

WITH timed AS (
  SELECT *, coalesce(' for cell ' || peer, '') AS whom, 'its time-to-trigger of ' || ms(ttt_ms)
    || iif(EXISTS (SELECT * FROM settings WHERE name = 'measurement.speed_scaling'), ' before speed scaling', '') AS ttt
  FROM marks
), lines AS (
  SELECT n, name, CASE
    WHEN twins THEN printf(' %s its time-to-trigger%s at %s', iif(kind = 'ttt_start', 'started', 'cut short'), whom, s(t_ms))
    WHEN kind = 'ttt_start' THEN printf(' has held%s for %s of %s', whom, ms(:t - t_ms), ttt)
      || coalesce((SELECT iif(kind = 'ttt_stop', ', which is cut short at ', ', which runs out at ') || s(t_ms) FROM log
                   WHERE n > m.n AND +kind IN ('ttt_stop', 'ttt_expiry') AND peer IS m.peer AND detail = m.detail ORDER BY n), '')
    ELSE printf(' held%s for only %s of %s, which was cut short at %s', whom,
      ms(t_ms - (SELECT max(t_ms) FROM lately WHERE n < m.n AND kind = 'ttt_start' AND peer IS m.peer AND detail = m.detail)),
      ttt, s(t_ms)) END AS text
  FROM timed m, asked
  WHERE kind = 'ttt_start' OR t_ms >= :t - near_ms AND n = (SELECT max(n) FROM marks WHERE detail = m.detail AND kind = 'ttt_stop')
  UNION ALL
  SELECT min(n), name, ' fired' || group_concat(whom || ' at ' || s(t_ms), ',')
    || iif(triggering_cells AND NOT twins, printf('; it reports once %d cells have entered', triggering_cells), '')
  FROM (SELECT * FROM timed WHERE kind = 'ttt_expiry' ORDER BY n) GROUP BY detail
)
SELECT name || text || '.' FROM lines ORDER BY n;
