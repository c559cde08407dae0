-- Why the UE is, or is not, on its way to another cell at :t. Each statement gives lines of text.

SELECT printf('UE %d at %s, run %d, policy %s', :ue, s(:t), :run, policy) FROM asked;

SELECT text FROM obstacle;

SELECT printf('It is on cell %d, which it joined at %s and has not yet measured.', cell, s(t_ms))
FROM stay WHERE NOT EXISTS (SELECT * FROM seen);

SELECT printf('It is on cell %d. Measured at %s: %s %s', cell, s(t_ms), upper(quantity),
              coalesce(num(level) || ' ' || unit, iif(rsrp_dbm ISNULL, 'none, for there is no signal', 'not yet known')))
       || iif(neighbour ISNULL, '; no neighbour.',
              printf('; best neighbour cell %d, %s %s%s.', neighbour, num(neighbour_level), unit,
                     (SELECT age FROM readings r WHERE r.cell = neighbour AND r.quantity = scale.quantity AND NOT unfiltered)))
FROM seen, scale;

WITH timers (timer, section, reason) AS (VALUES
  ('t310', 'link_failure', 'the SINR fell under ' || (SELECT num(value) FROM settings WHERE name = 'link_failure.qout_db') || ' dB'),
  ('t312', 'link_failure', 'a report was due during T310'),
  ('t311', 'link_failure', 'the search for a cell began'),
  ('t316', 'dual_connectivity', 'the PCell failed')
), latest AS (
  SELECT timer, section, reason, max(n) AS n, kind, t_ms FROM timers JOIN log ON kind IN (timer || '_start', timer || '_stop', timer || '_expiry')
  WHERE t_ms <= :t GROUP BY timer
)
SELECT printf('%s has run for %s of its %s, since %s at %s', upper(timer), ms(:t - t_ms), ms(value), reason, s(t_ms))
       || coalesce((SELECT iif(kind = timer || '_stop', '; it stops at ', '; it expires at ') || s(t_ms) FROM log
                    WHERE n > latest.n AND kind IN (timer || '_stop', timer || '_expiry') ORDER BY n), '') || '.'
FROM latest JOIN settings ON name = printf('%s.%s_ms', section, timer) WHERE kind = timer || '_start' ORDER BY n;

SELECT printf('Beam %d has served since %s, by the choice of the policy or the script.', to_beam, s(t_ms))
FROM (SELECT max(b.t_ms) AS t_ms, to_beam, cause FROM stay CROSS JOIN beam_switches b
      WHERE b.run = :run AND b.ue = :ue AND b.cell = stay.cell AND b.t_ms BETWEEN stay.t_ms AND :t)
WHERE cause = 'policy';

SELECT printf('Its beam failed at %s', s(t_ms))
       || iif(EXISTS (SELECT * FROM log WHERE kind = 'beam_recovery' AND n > failed.n AND t_ms <= :t),
              ', and was recovered.', ', and it is trying random access on the best one.')
FROM (SELECT max(log.n) AS n, log.t_ms FROM log, stay WHERE log.kind = 'beam_failure' AND log.t_ms BETWEEN max(stay.t_ms, :t - 1000) AND :t) failed
WHERE n NOTNULL;

SELECT 'The policy has set no trigger, so the UE sends no report and only the script can move it.'
FROM stay WHERE NOT EXISTS (SELECT * FROM rules WHERE configuration);

-- What goes unmeasured.

SELECT printf('s-Measure has turned the neighbours off, until the serving RSRP is under %s dBm.', num(s_measure_dbm))
FROM seen, scale, rules
WHERE neighbour ISNULL AND iif(scale.quantity = 'rsrp', level, rsrp_dbm) >= s_measure_dbm LIMIT 1;

SELECT printf('Cell %d is %s, at %s dBm%s, but ', m.cell,
              coalesce(num(m.rsrp_dbm - seen.rsrp_dbm) || ' dB stronger', 'stronger'), num(m.rsrp_dbm),
              iif(num(seen.rsrp_dbm) <> coalesce(num(level), ''), ' against ' || num(seen.rsrp_dbm) || ' at that instant', ''))
       || CASE reason
          WHEN 'carrier' THEN printf('no trigger covers its carrier (%s MHz).', num(freq_mhz))
          WHEN 'gaps_closed' THEN printf('its carrier (%s MHz) needs gaps, which stay closed until the serving RSRP is under %s dBm%s.', num(freq_mhz),
            (SELECT num(value) FROM settings WHERE name = 'measurement.gaps_open_dbm'),
            (SELECT ' or its SINR under ' || num(value) || ' dB' FROM settings WHERE name = 'measurement.gaps_open_sinr_db'))
          WHEN 'gap' THEN printf('its carrier (%s MHz) is measured in gaps, and the next result is not due until %s.', num(freq_mhz),
            (SELECT s(ceil(round(due_ms / value, 6)) * value) FROM settings WHERE name = 'measurement.period_ms'))
          WHEN 'new' THEN 'it has only just come among the cells that the UE tracks.'
          ELSE 'it is not measured.' END
FROM seen CROSS JOIN unmeasured m JOIN places p ON p.cell = m.cell
WHERE m.run = :run AND m.ue = :ue AND m.t_ms = seen.t_ms LIMIT 1;

SELECT CASE WHEN count(*) > 1 THEN printf('Cells %s are %s.', group_concat(peer, ', '), iif(ready, 'prepared candidates', 'being prepared as candidates'))
            WHEN ready THEN printf('Cell %d has been a prepared candidate since %s.', peer, s(t_ms))
            ELSE printf('Cell %d is being prepared as a candidate, since %s.', peer, s(t_ms)) END
FROM candidates GROUP BY ready ORDER BY ready DESC;
