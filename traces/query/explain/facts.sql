-- What is known of one UE around one time, as temporary tables for the other files, which put it
-- into words. The big tables have no index by UE, so each is read at most once.
-- Beside :run, :ue and :t (in ms) there are functions that give text: s(t_ms), ms(span) and num(x).

CREATE TEMP TABLE asked AS
SELECT policy, level <> 'summary' AS detailed, level IN ('full', 'slots') AS complete,
       reached_s * 1000 AS reached_ms, 1000 AS near_ms, 9e999 AS never
FROM runs WHERE run = :run;

CREATE TEMP TABLE settings (name PRIMARY KEY, value);
INSERT OR IGNORE INTO settings SELECT name, value FROM parameters WHERE run = :run AND instance AND value NOTNULL;

CREATE TEMP TABLE places (cell INTEGER PRIMARY KEY, carrier, rat, freq_mhz, cio_db, carrier_offset_db, scg_only);
INSERT INTO places SELECT cell, carrier, rat, freq_mhz, cio_db, carrier_offset_db, scg_only IS 1 FROM cells WHERE run = :run;

-- The offsets of directed pairs that are in force.
CREATE TEMP TABLE pair_offsets (serving, other, db, id, PRIMARY KEY (serving, other));
INSERT INTO pair_offsets SELECT cell, neighbour, offset_db, max(rowid) FROM offsets WHERE run = :run AND t_ms <= :t GROUP BY 1, 2;

-- `n` orders the events of one instant. The beams of secondary cells are left out.
CREATE TEMP TABLE log (n INTEGER PRIMARY KEY, t_ms, kind, cell, peer, detail, attempt);
INSERT INTO log SELECT rowid, t_ms, kind, cell, peer, detail, attempt FROM events
WHERE run = :run AND ue = :ue AND detail IS NOT 'secondary';
CREATE INDEX log_by_kind ON log (kind, t_ms);

-- Configuration 0 is the candidates' execution condition, and 1 to 8 are the policy's triggers. 9 is the execution
-- condition for the PSCell, 10 and 11 are the default rules for the SCG, and the rest those for SCells.
CREATE TEMP TABLE configured AS
SELECT rowid AS id, *, configuration < 9 AND coalesce(serving, 'pcell') = 'pcell' AS for_handover FROM triggers
WHERE run = :run AND coalesce(ue, :ue) = :ue;
CREATE INDEX configured_by_number ON configured (configuration, t_ms);

CREATE TEMP TABLE sent AS
SELECT rowid AS id, * FROM reports r WHERE run = :run AND ue = :ue
  AND (SELECT for_handover FROM configured WHERE configuration = r.configuration AND t_ms <= r.t_ms AND event = r.event
       ORDER BY t_ms DESC, id DESC) IS NOT 0;
CREATE INDEX sent_by_event ON sent (event, t_ms);

CREATE TEMP TABLE changes AS SELECT rowid AS id, * FROM secondary_changes WHERE run = :run AND ue = :ue;

-- `searching_ms` is from when the UE has no cell and knows it. Fast MCG recovery puts that off.
CREATE TEMP TABLE breaks AS
SELECT f.rowid AS id, f.*, asked.*, coalesce(recovered_ms, never) AS end_ms, c.id AS recovery,
       iif(c.outcome IN ('cancelled', 'unfinished'), never, max(t_ms, lost_ms)) AS searching_ms
FROM failures f LEFT JOIN changes c ON kind = 'mcg_recovery' AND report_ms = t_ms, asked
WHERE f.run = :run AND f.ue = :ue;

-- A candidate occupies the UE only once it is used. Without events, an attempt that ended early
-- has no known end.
CREATE TEMP TABLE tries AS
WITH own AS (
  SELECT h.rowid AS id, h.*,
    coalesce(trigger_ms, decision_ms) AS start_ms, trigger_ms NOTNULL OR kind NOT IN ('conditional', 'ltm') AS occupies,
    event = 'recovery' AND trigger_ms ISNULL AS through_scg,
    (SELECT n FROM log WHERE kind = 'decision' AND t_ms = decision_ms AND peer = target) AS first_n,
    (SELECT min(id) FROM breaks WHERE end_ms > coalesce(execute_ms, trigger_ms, decision_ms)
       AND (event = 'recovery' OR outcome = 'failed' AND (execute_ms NOTNULL OR h.cause <> 't304'))) AS break,
    CASE outcome WHEN 'success' THEN 'handover_complete' WHEN 'rejected' THEN 'handover_reject'
                 WHEN 'failed' THEN cause || iif(cause IN ('rlc', 'random_access'), '_failure', '_expiry') ELSE cause END AS ending
  FROM handovers h WHERE run = :run AND ue = :ue
), ended AS (
  SELECT *, (SELECT n FROM log WHERE kind = ending AND t_ms >= start_ms AND n > first_n
               AND (event <> 'recovery' OR outcome = 'success' OR t_ms > start_ms)
               AND coalesce(peer, target) = target ORDER BY t_ms LIMIT 1) AS last_n
  FROM own
)
SELECT *, coalesce(complete_ms, (SELECT t_ms FROM log WHERE n = last_n),
                   (SELECT max(t_ms, lost_ms) FROM breaks WHERE id = break AND max(t_ms, lost_ms) >= start_ms),
                   (SELECT reached_ms FROM asked WHERE outcome = 'unfinished')) AS end_ms
FROM ended;

-- The attempt to give in full: the nearest, if it is near.
CREATE TEMP TABLE attempt AS
SELECT tries.*, max(start_ms - :t, :t - coalesce(end_ms, start_ms), 0) AS distance_ms FROM tries, asked
WHERE distance_ms <= near_ms OR :t BETWEEN coalesce(condition_ms, entered_ms) AND start_ms AND event <> 'recovery'
   OR break IN (SELECT id FROM breaks WHERE :t BETWEEN min(t_ms, lost_ms) AND end_ms)
ORDER BY distance_ms, id DESC LIMIT 1;

CREATE TEMP TABLE failure AS
SELECT * FROM breaks
WHERE id = (SELECT break FROM attempt)
   OR id = (SELECT id FROM breaks WHERE :t BETWEEN min(t_ms, lost_ms) - near_ms AND end_ms + near_ms
            ORDER BY max(min(t_ms, lost_ms) - :t, :t - end_ms) LIMIT 1);

-- The first of these that applies, if any, is why the UE could not start a handover.
CREATE TEMP TABLE obstacle AS
SELECT text, rank <= 2 AS absent FROM (
  SELECT 1 AS rank, coalesce('It is absent: it joins the run at ' || s(first_ms) || '.',
                             'It is absent: the run ends before it joins.') AS text
  FROM asked, (SELECT min(t_ms) AS first_ms FROM log) WHERE detailed AND coalesce(first_ms, never) > :t
  UNION ALL
  SELECT 2, printf('It is absent: it left the run at %s.', s(t_ms)) FROM log WHERE kind = 'departure' AND t_ms <= :t
  UNION ALL
  SELECT 3, printf('It is busy with a handover from cell %d to cell %d.', source, target)
  FROM tries WHERE occupies AND start_ms <= :t AND (:t < end_ms OR outcome = 'unfinished')
  UNION ALL
  SELECT 4, printf('It has no cell: it has been idle since %s', s(t_ms))
    || coalesce((SELECT printf(', and began to connect to cell %d at %s', peer, s(t_ms)) FROM log
                 WHERE kind = 'setup_request' AND n > last.n AND t_ms <= :t), '') || '.'
  FROM (SELECT max(n) AS n, kind, t_ms FROM log WHERE kind IN ('idle', 'setup_complete') AND t_ms <= :t) last
  WHERE kind = 'idle'
  UNION ALL
  SELECT 5, printf(iif(detailed, 'It has no cell: it is recovering from the failure at %s.',
                       'It has had no cell since the failure at %s.'), s(t_ms))
  FROM breaks WHERE searching_ms <= :t AND :t < end_ms
  UNION ALL
  SELECT 6, printf('It has only its SCG: its PCell failed at %s, and it awaits a handover command.', s(t_ms))
  FROM breaks WHERE t_ms <= :t AND :t < searching_ms
) ORDER BY rank LIMIT 1;

-- Which messages take the signalling bearer, where they are late and not lost.
CREATE TEMP TABLE air AS
SELECT timed AND 'handover.report_delay_ms' NOT IN (SELECT name FROM settings) AS reports,
       timed AND NOT EXISTS (SELECT * FROM settings WHERE name IN ('handover.preparation_ms', 'handover.command_ms')) AS commands
FROM (SELECT EXISTS (SELECT * FROM settings WHERE name = 'handover.timing' AND value = 'air') AS timed);

-- Reports that were still on that bearer when its RLC was released. Only this end is logged, so
-- each is dated by the last time-to-trigger that ran out, unless a report came through after that.
CREATE TEMP TABLE stuck AS
SELECT n, detail, t_ms AS dropped_ms,
       (SELECT iif(kind = 'ttt_expiry', t_ms, NULL) FROM log
        WHERE kind IN ('ttt_expiry', 'measurement_report') AND detail = l.detail AND n < l.n ORDER BY n DESC) AS due_ms
FROM log l, air
WHERE kind = 'report_lost' AND reports AND EXISTS (
  SELECT * FROM log WHERE t_ms = l.t_ms AND kind IN ('t304_start', 'ready', 't304_expiry', 'handover_complete', 't310_expiry',
                                                    't312_expiry', 'rlc_failure', 'random_access_failure'));

CREATE TEMP TABLE accesses AS
SELECT *, CASE outcome WHEN 'collided' THEN 'collides with another UE''s' WHEN 'unheard' THEN printf('is not heard, at %s dBm', num(power_dbm))
                       ELSE 'is answered, but the UE misses the response' END AS missed
FROM preambles WHERE run = :run AND ue = :ue AND outcome <> 'answered';

-- Each message lost on the source's link, until one of its kind gets through or the UE leaves the
-- cell. Only the first loss of such a series is logged.
CREATE TEMP TABLE lost AS
SELECT n, t_ms, kind, peer, detail,
  CASE WHEN kind = 'report_lost' THEN detail || ' report'
       ELSE printf('%s for cell %d', iif(detail = 'l1_report', 'L1 report', replace(detail, '_', ' ')), peer) END AS what,
  min(coalesce((SELECT min(t_ms) FROM sent WHERE l.kind = 'report_lost' AND event = l.detail AND t_ms >= l.t_ms), never),
      coalesce((SELECT t_ms FROM log WHERE n > l.n
                  AND (+kind IN ('t304_start', 't310_expiry', 't312_expiry', 'rlc_failure', 'random_access_failure')
                       OR l.kind = 'message_lost' AND peer = l.peer
                          AND +kind IN (l.detail, 'condition_met', 'candidate_release')) ORDER BY n), never)) AS until_ms
FROM log l, asked
WHERE kind = 'report_lost' AND n NOT IN (SELECT n FROM stuck)
   OR kind = 'message_lost' AND detail IN ('l1_report', 'handover_command', 'cell_switch_command');

-- The rest is empty unless the UE is served and free.
CREATE TEMP TABLE stay AS
SELECT n, t_ms, iif(kind = 'handover_complete', peer, cell) AS cell FROM log
WHERE kind IN ('attach', 'handover_complete', 'reestablishment_complete', 'setup_complete')
  AND t_ms <= :t AND NOT EXISTS (SELECT * FROM obstacle)
ORDER BY n DESC LIMIT 1;

-- Its secondary cells. Each serves from the change that brought it until the next that leaves it.
CREATE TEMP TABLE secondaries AS
SELECT target AS cell, carrier, kind GLOB 'scg_*' AS is_pscell, complete_ms AS since_ms
FROM (SELECT max(id) AS id, kind, target, complete_ms FROM changes
      WHERE outcome = 'success' AND kind <> 'mcg_recovery' AND complete_ms <= :t GROUP BY target) joined JOIN places ON cell = target
WHERE NOT EXISTS (SELECT * FROM changes WHERE id > joined.id AND source = joined.target AND execute_ms <= :t)
  AND NOT EXISTS (SELECT * FROM obstacle WHERE absent);

CREATE TEMP TABLE lately AS SELECT log.* FROM stay, log WHERE log.n > stay.n AND log.t_ms <= :t;

CREATE TEMP TABLE rules AS
SELECT *, iif(configuration, printf('Trigger %d (%s)', configuration, event),
              printf('The execution condition (%s%s)', event, iif(unfiltered, ', on L1 levels', ''))) AS name,
       iif(configuration, event, iif((SELECT value FROM settings WHERE name = 'handover.kind') = 'ltm', 'l1', 'execution')) AS detail,
       event IN ('a3', 'a4', 'a5', 'b1', 'b2') AS on_neighbours
FROM (SELECT max(id), * FROM configured WHERE t_ms <= :t GROUP BY configuration)
WHERE event NOTNULL AND for_handover AND EXISTS (SELECT * FROM stay);

-- One on another carrier that the policy chose by any event but A3 has no bar to meet, unless the
-- script set one. The log does not tell it from a reserve, which has.
CREATE TEMP TABLE candidates AS
SELECT n, peer, t_ms, kind <> 'decision' AS ready,
  NOT EXISTS (SELECT * FROM settings WHERE name = 'handover.condition')
  AND (SELECT carrier FROM places WHERE cell = peer) <> (SELECT carrier FROM places JOIN stay USING (cell))
  AND EXISTS (SELECT * FROM sent, stay WHERE event <> 'a3' AND sent.t_ms BETWEEN stay.t_ms AND :t) AS unconditional
FROM (SELECT max(n) AS n, peer, kind, t_ms FROM log
      WHERE kind IN ('decision', 'handover_command', 'candidate_kept', 'handover_reject', 'candidate_release', 'condition_met', 't304_start')
        AND t_ms <= :t GROUP BY peer) last
WHERE EXISTS (SELECT * FROM rules WHERE NOT configuration)
  AND (kind IN ('handover_command', 'candidate_kept') OR kind = 'decision' AND n > (SELECT n FROM stay));

-- The last step of each cell's time-to-trigger. Setting a trigger again starts it afresh, as does
-- a DAPS command. The log does not tell apart `twins`, triggers of one event.
CREATE TEMP TABLE marks AS
SELECT m.*, name, twins, ttt_ms, triggering_cells
FROM (SELECT max(n) AS n, t_ms, kind, peer, detail FROM lately
      WHERE kind IN ('ttt_start', 'ttt_stop', 'ttt_expiry', 'leave_expiry') GROUP BY peer, detail) m
JOIN (SELECT detail, min(t_ms) AS set_ms, ttt_ms, triggering_cells, configuration, count(*) > 1 AS twins,
             iif(count(*) > 1, printf('One of the %s triggers', event), name) AS name FROM rules GROUP BY detail) USING (detail)
WHERE t_ms >= set_ms AND n > (SELECT coalesce(max(n), 0) FROM lately WHERE kind = 't304_start')
  AND (configuration OR n > (SELECT n FROM candidates WHERE peer = m.peer));
