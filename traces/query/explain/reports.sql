-- The latest report of each event, what came of it, and the messages that are being lost.

-- Without a neighbour in its condition, a report is not about the neighbours that it lists.
CREATE TEMP TABLE latest AS
SELECT *, event IN ('a3', 'a4', 'a5', 'b1', 'b2') AS on_neighbours FROM (
  SELECT max(id), count(*) AS so_far, r.* FROM stay, sent r
  WHERE r.t_ms BETWEEN stay.t_ms AND :t AND serving = stay.cell GROUP BY event), asked
WHERE (t_ms >= :t - near_ms OR event IN (SELECT detail FROM marks WHERE kind = 'ttt_expiry'))
  AND NOT EXISTS (SELECT * FROM lost WHERE detail = event AND t_ms <= :t AND :t < until_ms);

-- A periodic report's arrival is not logged, so it is known only if the delay is constant.
WITH followed AS (
  SELECT *, iif(event = 'periodic',
      (SELECT round(t_ms + value, 6) FROM settings WHERE name = 'handover.report_delay_ms' AND typeof(value) <> 'text'),
      (SELECT iif(count(*) >= so_far, max(t_ms), never) FROM lately WHERE kind = 'measurement_report' AND detail = event)) AS arrived_ms,
    (SELECT group_concat(peer, ' and cell ') FROM lately WHERE t_ms = latest.t_ms AND detail = event
       AND kind = CASE reason WHEN 'enter' THEN 'ttt_expiry' WHEN 'leave' THEN 'leave_expiry' END) AS movers
  FROM latest
)
SELECT printf('The %s report of %s', event, s(t_ms))
  || CASE WHEN reason = 'leave' THEN coalesce(' on the leaving of cell ' || movers, ' on leaving')
          WHEN movers <> CAST(neighbour AS TEXT) THEN ' on the entry of cell ' || movers
          ELSE '' END
  || CASE WHEN (on_neighbours OR event = 'periodic') AND neighbour NOTNULL
            THEN printf(' (strongest: cell %d, %s dBm%s)', neighbour, num(neighbour_dbm), ' against ' || num(serving_dbm))
          WHEN event IN ('a1', 'a2') THEN printf(' (serving cell %d%s)', serving, ', ' || num(serving_dbm) || ' dBm')
          ELSE '' END
  || CASE WHEN arrived_ms ISNULL THEN ' got through'
          WHEN arrived_ms > :t THEN ' is on its way to the policy'
          ELSE ' reached the policy, which ' || coalesce(
    (SELECT iif(EXISTS (SELECT * FROM rules WHERE NOT configuration), 'asked to prepare', 'chose')
            || iif(count(*) > 1, ' cells ', ' cell ') || group_concat(peer, ', ') FROM lately d
     WHERE kind = 'decision' AND d.t_ms = arrived_ms
       AND NOT EXISTS (SELECT * FROM tries WHERE decision_ms = d.t_ms AND target = peer AND event <> f.event AND event <> 'recovery')),
    (SELECT iif(target ISNULL, 'released secondary cell ' || source, printf('chose cell %d as a secondary cell', target)) FROM changes
     WHERE decision_ms = arrived_ms AND (event = 'policy' OR event = f.event AND report_ms = f.t_ms AND f.on_neighbours
                                         AND target IN (SELECT cell FROM covered WHERE configuration = f.configuration))),
    (SELECT 'had a handover to cell ' || target || ' under way' FROM tries WHERE occupies AND start_ms <= arrived_ms AND arrived_ms < end_ms),
    (SELECT 'changed the triggers' FROM configured WHERE ue = :ue AND configuration < 9 AND t_ms = arrived_ms AND NOT f.on_neighbours),
    (SELECT 'prepared no further candidate' FROM rules WHERE NOT configuration),
    'chose to stay') END || '.'
FROM followed f ORDER BY t_ms, event;

SELECT printf('The %s report, due at %s, is on the signalling bearer and never gets through: it is dropped at %s.',
              detail, s(due_ms), s(dropped_ms))
FROM stuck WHERE due_ms <= :t AND :t < dropped_ms GROUP BY detail;

SELECT printf('The command for cell %d has been on the signalling bearer since %s', target, s(log.t_ms))
       || coalesce('; it arrives at ' || s(command_ms), ', and never arrives') || '.'
FROM air, tries JOIN log ON log.kind = 'handover_acknowledge' AND peer = target AND n > first_n
  AND log.t_ms <= coalesce(command_ms, end_ms)
WHERE commands AND log.t_ms <= :t AND :t < coalesce(command_ms, end_ms);

-- A report is owed only while its event holds.
CREATE TEMP TABLE owed AS
SELECT max(n) AS n, t_ms, what FROM lost, asked
WHERE t_ms <= :t AND :t < until_ms AND NOT EXISTS (SELECT * FROM log WHERE kind = 'departure' AND t_ms <= :t)
  AND (t_ms >= :t - near_ms OR detail = 'periodic' OR kind = 'message_lost' AND detail <> 'l1_report'
       OR detail IN (SELECT detail FROM marks WHERE kind = 'ttt_expiry'))
GROUP BY what;

-- LTM's candidates outlive the stay in which their loss was logged, and it is not logged again.
INSERT INTO owed
SELECT n, t_ms, printf('L1 report for cell %d', peer) FROM marks m
WHERE detail = 'l1' AND kind = 'ttt_expiry' AND NOT triggering_cells AND printf('L1 report for cell %d', peer) NOT IN (SELECT what FROM owed)
  AND (SELECT count(*) FROM marks WHERE detail = 'l1' AND kind = 'ttt_expiry') = 1
  AND NOT EXISTS (SELECT * FROM tries WHERE occupies AND start_ms <= m.t_ms AND m.t_ms < end_ms);

SELECT printf('The %s was lost on the weak link at %s, and no repeat has got through', what, s(t_ms))
       || coalesce((SELECT printf(': at %s the SINR is ', s(t_ms)) || num(sinr_db) || ' dB' FROM seen
                    WHERE sinr_db < (SELECT value FROM settings WHERE name = 'link_failure.qout_db')), '') || '.'
FROM owed ORDER BY n;

SELECT printf('A handover to cell %d was refused at %s, because the UE %s.', peer, s(max(t_ms)),
              iif(detail = 'busy', 'was busy with another', 'had no cell'))
FROM log, asked WHERE kind = 'handover_refused' AND t_ms BETWEEN :t - near_ms AND :t GROUP BY peer, detail;
