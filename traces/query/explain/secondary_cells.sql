-- The UE's secondary cells at :t, and why none is, or is not yet, added, changed or released.

CREATE TEMP TABLE secondary_seen AS
SELECT x.*, t_ms, active, filtered_dbm, sinr_db FROM secondaries x LEFT JOIN secondary_samples m ON m.rowid = (
  SELECT rowid FROM secondary_samples WHERE run = :run AND ue = :ue AND cell = x.cell AND t_ms BETWEEN since_ms AND :t
  ORDER BY rowid DESC LIMIT 1);

-- The triggers that lead to no handover. `own` is the serving cell that each is about.
CREATE TEMP TABLE secondary_rules AS
SELECT r.*, iif(serving = 'pcell', stay.cell, x.cell) AS own, max(r.t_ms, stay.t_ms, coalesce(since_ms, 0)) AS from_ms,
       iif(configuration = 9, 'execution', event) AS detail,
       CASE WHEN configuration < 9 THEN printf('Trigger %d (%s), of %s,', configuration, event, iif(is_pscell, 'the PSCell', 'an SCell'))
            WHEN configuration = 9 THEN printf('The execution condition for the PSCell (%s)', event)
            ELSE printf('The rule that %s %s (%s)',
              CASE WHEN event = 'a2' THEN 'releases'
                   WHEN configuration = 10 AND (SELECT value FROM settings WHERE name = 'dual_connectivity.conditional') = 'true' THEN 'prepares'
                   ELSE iif(serving = 'pcell', 'adds', 'changes') END,
              CASE WHEN configuration < 12 THEN iif(serving = 'pcell', 'a', 'the') || ' PSCell'
                   ELSE coalesce('SCell ' || x.cell, (SELECT printf('an SCell at %s MHz', num(freq_mhz)) FROM places WHERE carrier = r.carrier)) END,
              event) END AS name
FROM stay, (SELECT max(id), * FROM configured WHERE t_ms <= :t GROUP BY configuration) r
LEFT JOIN secondaries x ON iif(serving = 'pscell', is_pscell, serving = 'scell' AND x.carrier = r.carrier)
WHERE event NOTNULL AND NOT for_handover AND own NOTNULL
  -- They are set anew only once a change is done.
  AND NOT EXISTS (SELECT * FROM changes c WHERE configuration >= 9 AND serving = 'pcell' AND execute_ms <= :t
                    AND (:t < complete_ms OR outcome = 'unfinished')
                    AND iif(configuration < 12, kind GLOB 'scg_*', r.carrier IN (SELECT carrier FROM places WHERE cell IN (source, target))));

CREATE TEMP TABLE pscell_candidates AS
SELECT peer AS cell, t_ms FROM (
  SELECT max(n), attempt, kind, peer, t_ms FROM log
  WHERE kind IN ('secondary_command', 'scg_condition_met', 'scg_candidate_release') AND t_ms <= :t GROUP BY attempt)
WHERE kind = 'secondary_command' AND attempt NOT IN (SELECT attempt FROM changes WHERE NOT conditional)
  AND EXISTS (SELECT * FROM stay);

CREATE TEMP TABLE secondary_covered AS
SELECT configuration, p.*, p.carrier_offset_db
  + (p.cio_db + coalesce((SELECT db FROM pair_offsets x WHERE (x.serving, x.other) = (o.cell, p.cell)), 0)) * counts_cio(event, o.rat = 'lte') AS other_db
FROM secondary_rules r JOIN places o ON o.cell = own, places p
WHERE coalesce(lead_above, neighbour_above) NOTNULL AND p.cell <> own AND coalesce(r.carrier, p.carrier) = p.carrier
  AND carriers <> iif(p.carrier = o.carrier, 'other', 'serving') AND NOT (event LIKE 'b_' AND p.rat = o.rat)
  AND CASE configuration WHEN 9 THEN p.cell IN (SELECT cell FROM pscell_candidates) WHEN 10 THEN p.scg_only ELSE 1 END;

-- The last step of each cell's time-to-trigger.
CREATE TEMP TABLE secondary_marks AS
SELECT configuration, name, ttt_ms, max(n) AS n, l.t_ms, substr(kind, length('secondary_') + 1) AS step, cell, peer, l.detail
FROM secondary_rules r JOIN lately l ON l.detail = r.detail AND cell = own AND l.t_ms >= from_ms
WHERE kind IN ('secondary_ttt_start', 'secondary_ttt_stop', 'secondary_ttt_expiry', 'secondary_leave_expiry')
  AND (peer ISNULL OR (configuration, peer) IN (SELECT configuration, cell FROM secondary_covered))
GROUP BY configuration, peer;

CREATE TEMP TABLE secondary_lines (text);

INSERT INTO secondary_lines
SELECT printf('%s is cell %d, since %s', iif(is_pscell, 'Its PSCell', 'An SCell'), cell, s(since_ms))
       || iif(NOT active, '; it is deactivated until its group has a backlog', '') || '.'
       || iif(t_ms ISNULL, '', printf(' Measured at %s: ', s(t_ms))
              || coalesce('RSRP ' || num(filtered_dbm) || ' dBm', 'no signal') || coalesce(', SINR ' || num(sinr_db) || ' dB', '') || '.')
FROM secondary_seen ORDER BY NOT is_pscell, carrier;

INSERT INTO secondary_lines
SELECT 'It has no PSCell' || coalesce((
  SELECT CASE WHEN kind = 'scg_release' THEN printf(': cell %d was released at %s', source, s(execute_ms))
              WHEN kind = 'scg_failure' THEN printf(': its SCG failed on cell %d at %s', source, s(execute_ms))
              WHEN outcome = 'cancelled' THEN printf(': its access to cell %d, from %s, is cancelled', target, s(execute_ms))
              WHEN kind = 'scg_keep' THEN printf(': cell %d has been paused for a handover since %s', target, s(execute_ms))
              ELSE printf(': it has been on its way to cell %d since %s', target, s(execute_ms)) END
  FROM changes WHERE kind GLOB 'scg_*' AND execute_ms <= :t ORDER BY execute_ms DESC, id DESC), '') || '.'
WHERE EXISTS (SELECT * FROM places WHERE scg_only) AND NOT EXISTS (SELECT * FROM secondaries WHERE is_pscell)
  AND NOT EXISTS (SELECT * FROM obstacle WHERE absent);

INSERT INTO secondary_lines
SELECT 'No rule adds, changes or releases its PSCell, because ' || CASE
    WHEN (SELECT value FROM settings WHERE name = 'dual_connectivity.rules') = 'false' THEN 'dual_connectivity.rules is false.'
    WHEN EXISTS (SELECT * FROM configured WHERE configuration = 10) THEN 'the policy or the script has taken that over.'
    ELSE 'it has multi_carrier = false.' END
FROM stay WHERE EXISTS (SELECT * FROM places WHERE scg_only)
  AND (SELECT event FROM configured WHERE configuration = 10 AND t_ms <= :t ORDER BY id DESC) ISNULL;

INSERT INTO secondary_lines
SELECT printf('The SCG''s T310 has run for %s of its %s, since %s', ms(:t - t_ms), ms(value), s(t_ms))
       || coalesce((SELECT iif(kind = 'scg_t310_stop', '; it stops at ', '; it expires at ') || s(t_ms) FROM log
                    WHERE n > last.n AND kind IN ('scg_t310_stop', 'scg_t310_expiry') ORDER BY n), '') || '.'
FROM (SELECT max(n) AS n, kind, t_ms FROM log WHERE kind IN ('scg_t310_start', 'scg_t310_stop', 'scg_t310_expiry') AND t_ms <= :t) last
JOIN settings ON name = 'link_failure.t310_ms' WHERE kind = 'scg_t310_start';

INSERT INTO secondary_lines
SELECT printf('Cell %d has been a prepared candidate for the PSCell since %s.', cell, s(t_ms)) FROM pscell_candidates ORDER BY t_ms;

-- Each bar against the levels. Below the full level the trace has none of a neighbour, but a cell
-- that passed the bar would have started its time-to-trigger.
INSERT INTO secondary_lines
WITH best AS (
  SELECT configuration, c.cell, max(filtered_dbm + other_db), filtered_dbm AS its, other_db, m.t_ms AS measured_ms
  FROM secondary_covered c JOIN measured m USING (cell)
  WHERE m.t_ms = (SELECT max(t_ms) FROM measured JOIN places USING (cell) WHERE carrier = c.carrier) GROUP BY configuration
), sides AS MATERIALIZED (
  SELECT r.*, b.cell AS other, its, x.filtered_dbm AS own_dbm, x.t_ms AS own_ms, coalesce(other_db, 0) AS other_db,
         iif(b.cell ISNULL, 0, o.cio_db + o.carrier_offset_db) AS own_db,
         iif(measured_ms < (SELECT t_ms FROM seen), printf(' (measured at %s)', s(measured_ms)), '') AS age
  FROM secondary_rules r JOIN places o ON o.cell = own LEFT JOIN secondary_seen x ON x.cell = own LEFT JOIN best b USING (configuration)
), bars (configuration, subject, sign, bar, unit, actual, age, on_neighbours) AS (
  SELECT configuration, 'a lead for ' || coalesce('cell ' || other, 'a neighbour'), 1, lead_above + own_db - other_db, 'dB', its - own_dbm, age, 1
  FROM sides WHERE lead_above NOTNULL
  UNION ALL
  SELECT configuration, coalesce('cell ' || other, 'a cell'), 1, neighbour_above - other_db, 'dBm', its, age, 1 FROM sides WHERE neighbour_above NOTNULL
  UNION ALL
  SELECT configuration, 'cell ' || own, iif(serving_above ISNULL, -1, 1), coalesce(serving_above, serving_below), 'dBm', own_dbm, '', 0
  FROM sides WHERE coalesce(serving_above, serving_below) NOTNULL
)
SELECT printf('%s needs %s %s %s %s: ', name, subject, iif(sign > 0, 'over', 'under'), num(bar), iif(quantity = 'rsrp', unit, 'dB')) || CASE
    WHEN quantity <> 'rsrp' THEN printf('the trace does not hold that %s', upper(quantity))
    WHEN actual NOTNULL THEN 'it is ' || num(actual) || b.age || CASE
      WHEN abs(actual - bar) < 1e-5 THEN ', and equal is not enough'
      WHEN sign * (actual - bar) > 0 THEN ', which is enough'
      ELSE printf(', %s dB short', iif(abs(actual - bar) < 0.005, 'under 0.01', num(abs(actual - bar)))) END
    WHEN NOT on_neighbours OR other NOTNULL AND its NOTNULL THEN iif(own_ms ISNULL, 'there is no level to compare yet', 'the serving cell has no signal')
    WHEN configuration NOT IN (SELECT configuration FROM secondary_covered) THEN 'there is none to test'
    WHEN complete THEN 'none has been measured'
    WHEN configuration IN (SELECT configuration FROM secondary_marks WHERE step IN ('ttt_start', 'ttt_expiry')) THEN 'its level needs --trace full'
    ELSE 'none has been measured so high; the levels need --trace full' END || '.'
FROM bars b JOIN sides USING (configuration), asked ORDER BY configuration, on_neighbours;

-- A carrier that the UE is searching has to wait for gaps.
INSERT INTO secondary_lines
SELECT printf('The carrier at %s MHz ', num(freq_mhz)) || iif(start_ms ISNULL, 'needs gaps, which are closed.',
         printf('is measured in gaps, open since %s, which give a result every %s at best%s.', s(start_ms), ms(alone_ms),
                iif(:t - start_ms < alone_ms, '; they have given none yet', '')))
FROM (SELECT DISTINCT carrier, freq_mhz FROM secondary_covered) JOIN gap_intervals USING (carrier) CROSS JOIN seen LEFT JOIN gaps
WHERE gap_intervals.carrier NOT IN (SELECT carrier FROM secondaries UNION SELECT carrier FROM seen)
  AND (SELECT value FROM settings WHERE name = 'measurement.gaps') IS NOT 'false' ORDER BY freq_mhz;

INSERT INTO secondary_lines
SELECT name || CASE step
    WHEN 'ttt_start' THEN printf(' has held%s for %s of its time-to-trigger of %s', whom, ms(:t - t_ms), ms(ttt_ms))
    WHEN 'ttt_stop' THEN printf(' had its time-to-trigger%s cut short at %s', whom, s(t_ms))
    ELSE printf(' fired%s at %s', whom, s(t_ms))
      || iif(detail = 'execution' OR EXISTS (SELECT * FROM lately WHERE kind = 'secondary_measurement_report' AND n > m.n AND detail = m.detail AND cell = m.cell),
             '', ', and no report of it has got through') END || '.'
FROM (SELECT *, coalesce(' for cell ' || peer, '') AS whom FROM secondary_marks) m, asked
WHERE step IN ('ttt_start', 'ttt_expiry') OR step = 'ttt_stop' AND t_ms >= :t - near_ms ORDER BY n;

INSERT INTO secondary_lines
SELECT printf('A secondary change for cell %d was refused at %s, because %s.', peer, s(max(t_ms)), CASE detail
    WHEN 'busy' THEN 'another was under way'
    WHEN 'no_cell' THEN 'the UE had no PCell in service'
    WHEN 'carrier' THEN 'none of the UE''s cell groups could take its carrier'
    WHEN 'site' THEN 'it is not at the site of its group''s primary cell'
    ELSE 'the UE has multi_carrier = false' END)
FROM log, asked WHERE kind = 'secondary_refused' AND t_ms BETWEEN :t - near_ms AND :t GROUP BY peer, detail;

SELECT iif(rowid = 1, char(10), '') || text FROM secondary_lines ORDER BY rowid;
