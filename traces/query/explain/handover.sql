-- The nearest handover step by step, any failure, and the packets.

SELECT char(10) || printf('No handover was attempted within %s.', s(near_ms))
       || coalesce(' The last began at ' || (SELECT s(max(start_ms)) FROM tries WHERE start_ms < :t) || '.', '')
       || coalesce(' The next begins at ' || (SELECT s(min(start_ms)) FROM tries WHERE start_ms > :t) || '.', '')
FROM asked WHERE NOT EXISTS (SELECT * FROM attempt);

SELECT char(10) || printf('Handover from cell %d to cell %d (%s, %s): %s', source, target, kind, event, outcome)
       || CASE coalesce(cause, '')
          WHEN '' THEN ''
          WHEN 'admission' THEN ', because the target was full'
          WHEN 'cell_off' THEN ', because the target was off'
          WHEN 't304' THEN ', because the UE did not reach the target in time' || iif(execute_ms ISNULL, '; it kept its source', '')
          WHEN 't316' THEN ', because T316 expired before the command came'
          WHEN 'scg_failure' THEN ', because the SCG failed too before the command came'
          WHEN 'departure' THEN ', because the UE left the run'
          WHEN 'end' THEN ', because the run ended'
          ELSE iif(cause = 'rlc' AND execute_ms NOTNULL, ', because its completion did not reach the target',
                   ', because the source''s link failed before the command came') END
FROM attempt;

-- Steps of one instant come in the order of `rank`.
CREATE TEMP TABLE steps AS
WITH wording (kind, rank, text) AS (VALUES
  ('handover_request', 4, 'request reaches the target'),
  ('handover_acknowledge', 5, 'acknowledgement reaches the source'),
  ('handover_reject', 5, 'rejection reaches the source'),
  ('beam_failure', 7, 'serving beam fails'),
  ('beam_recovery', 7, 'beam is recovered'),
  ('t310_expiry', 7, 'T310 expires'),
  ('t312_expiry', 7, 'T312 expires'),
  ('t316_expiry', 14, 'T316 expires'),
  ('cell_switch_command', 9, 'cell switch command reaches the UE'),
  ('ready', 11, 'UE has processed the command, and waits for a random access occasion'),
  ('preamble', 11, 'preamble reaches the target'),
  ('uplink_grant', 11, 'uplink grant reaches the UE'),
  ('random_access_response', 12, 'random access response reaches the UE'),
  ('t304_expiry', 14, 'T304 expires'),
  ('rlc_failure', 14, 'RLC gives up'),
  ('random_access_failure', 14, 'random access gives up'),
  ('departure', 14, 'UE leaves the run')
), during AS (
  SELECT log.* FROM attempt, log
  WHERE n >= first_n AND n <= coalesce(last_n, 9e999) AND coalesce(peer, target) = target
)
SELECT entered_ms AS t_ms, 1 AS rank, event || ' condition holds' AS text FROM attempt WHERE event <> 'recovery'
UNION ALL
SELECT max(t_ms), 1, 'time-to-trigger is over' FROM attempt, log
WHERE log.kind = 'ttt_expiry' AND detail = event AND coalesce(peer, target) = target AND t_ms BETWEEN entered_ms AND report_ms
HAVING max(t_ms) < max(report_ms)
UNION ALL
SELECT min(t_ms), 2, 'report is lost, and tried again' FROM attempt, log
WHERE log.kind = 'report_lost' AND detail = event AND t_ms BETWEEN entered_ms AND report_ms
  AND t_ms >= (SELECT max(t_ms) FROM log WHERE kind = 'ttt_expiry' AND detail = event AND coalesce(peer, target) = target AND t_ms <= report_ms)
UNION ALL
SELECT report_ms, 2, 'report is sent' || iif(EXISTS (
  SELECT * FROM sent WHERE event = attempt.event AND t_ms = report_ms AND reason = 'repeat' AND event <> 'periodic'), ' again', '')
FROM attempt
UNION ALL
SELECT decision_ms, 2, 'report reaches the source, on the signalling bearer' FROM attempt, air
WHERE reports AND report_ms < decision_ms
UNION ALL
SELECT decision_ms, 3, iif(through_scg, 'master node', iif(event = 'script', 'script', 'policy')) || ' decides' FROM attempt
UNION ALL
SELECT command_ms, 6, 'command reaches the UE' || iif(through_scg, ', through the SCG', '') || iif(kind IN ('conditional', 'ltm'), ', which keeps it as a candidate', '') FROM attempt
UNION ALL
SELECT condition_ms, 7, 'execution condition holds' FROM attempt
UNION ALL
SELECT trigger_ms, 8, CASE WHEN event = 'recovery' THEN 'UE selects the candidate to recover on'
                           WHEN kind = 'ltm' AND (SELECT value FROM settings WHERE name = 'handover.conditional_ltm') IS NOT 'true'
                           THEN 'L1 report is sent' ELSE 'candidate is chosen' END FROM attempt
UNION ALL
SELECT execute_ms, iif(kind = 'daps', 13, 10), iif(event = 'recovery' AND NOT through_scg, 'UE starts its access',
                                               'UE leaves the source' || iif(interruption_ms = 0, '', '; data stops')) FROM attempt
UNION ALL
SELECT t_ms, iif(t_ms <= (SELECT trigger_ms FROM attempt WHERE event = 'recovery'), min(rank, 7), rank), text
FROM during JOIN wording USING (kind)
UNION ALL
SELECT min(t_ms), 12, printf('preamble %d ', transmission) || missed || iif(count(*) > 1, printf('; likewise %d more', count(*) - 1), '')
FROM attempt, accesses a WHERE cell = target AND t_ms > coalesce(trigger_ms, command_ms) AND t_ms <= end_ms GROUP BY a.outcome
UNION ALL
SELECT t_ms, 13, replace(replace(detail, '_', ' '), 'l1', 'L1') || ' is lost, and tried again' FROM during WHERE kind = 'message_lost'
UNION ALL
SELECT complete_ms, 15, 'handover is complete; the target serves' FROM attempt
UNION ALL
SELECT end_ms, 14, iif(outcome = 'unfinished', 'run ends',
  CASE cause WHEN 'rlc' THEN 'RLC gives up' WHEN 'random_access' THEN 'random access gives up'
             WHEN 'scg_failure' THEN 'SCG fails too' ELSE upper(cause) || ' expires' END)
FROM attempt
WHERE last_n ISNULL AND outcome <> 'success'
UNION ALL
SELECT recovered_ms, 16, printf('service resumes on cell %d', recovered_cell) FROM attempt, failure
WHERE failure.id = break AND outcome = 'failed'
UNION ALL
SELECT first_packet_ms, 17, 'first packet arrives' FROM attempt, transfer
WHERE waited AND left_ms IN (execute_ms, (SELECT lost_ms FROM failure WHERE id = break));

-- Rounded to the microsecond before they are subtracted, so that the parts add up as shown.
UPDATE steps SET t_ms = round(t_ms, 3);
DELETE FROM steps WHERE t_ms ISNULL;

SELECT printf('  %-12s %12s  %s', s(t_ms), '+' || ms(t_ms - lag(t_ms) OVER in_turn), text)
FROM steps WINDOW in_turn AS (ORDER BY t_ms, rank, rowid) ORDER BY t_ms, rank, rowid;

SELECT printf('  %-12s %12s', 'in all', ms((SELECT max(t_ms) - min(t_ms) FROM steps)))
       || coalesce('  of which ' || ms(coalesce((SELECT recovered_ms - lost_ms FROM failure WHERE id = break), interruption_ms)) || ' without service', '')
       || coalesce('; no data for ' || ms(coalesce((SELECT no_data_ms FROM failure WHERE id = break), no_data_ms)), '')
FROM attempt WHERE end_ms NOTNULL;

SELECT printf('%s at %s on cell %d. ',
              CASE cause WHEN 'rlc' THEN 'RLC gave up' WHEN 'random_access' THEN 'Random access gave up' ELSE upper(cause) || ' expired' END,
              s(t_ms), cell)
       || iif(cause = 'random_access', 'The UE had turned to it because ' || coalesce(
                (SELECT iif(kind = 'beam_failure', 'its beam failed at ' || s(t_ms), NULL) FROM log
                 WHERE t_ms <= failure.t_ms AND kind IN ('beam_failure', 'beam_recovery', 'handover_complete', 'reestablishment_complete', 'setup_complete')
                 ORDER BY n DESC LIMIT 1), 'its scheduling requests brought no grant') || '. ', '')
       || coalesce((SELECT 'Still on the signalling bearer: ' || group_concat(DISTINCT printf(iif(due_ms ISNULL, 'a further %s report', 'the %s report'), detail)) || '. '
                    FROM stuck WHERE dropped_ms = failure.t_ms), '')
       || coalesce((SELECT 'Lost before that: ' || group_concat(printf('the %s at %s', what, s(t_ms)), ', ') || '. '
                    FROM (SELECT max(n), what, t_ms FROM lost WHERE until_ms = failure.t_ms AND failure.state IS NOT 3 AND failure.cause <> 't304' GROUP BY what ORDER BY 1)), '')
       || iif(recovery ISNULL, '', 'It waited on its SCG' || coalesce(' until ' || s(nullif(searching_ms, never)), '') || '. ')
       || coalesce((SELECT 'It went idle at ' || s(min(t_ms)) || '. ' FROM log WHERE kind = 'idle' AND t_ms BETWEEN failure.t_ms AND end_ms), '')
       || iif(cause = 't304' AND recovered_ms = lost_ms, printf('The UE fell back to cell %d, which had served it throughout', source),
              iif(recovered_ms ISNULL, 'The UE never recovered',
                  printf('The UE was back on cell %d at %s, after %s without service', recovered_cell, s(recovered_ms), ms(recovered_ms - lost_ms)))
              || coalesce('; no data for ' || ms(no_data_ms), ''))
       || printf('. Class: %s.', replace(class, '_', ' '))
FROM failure ORDER BY t_ms;

WITH lines AS (
  SELECT left_ms, 0 AS flow, 0 AS seq, printf('Packets, from leaving the cell at %s: ', s(left_ms)) || CASE
      WHEN forwarded + dropped + pending = 0 THEN 'none was waiting or sent meanwhile'
      WHEN overlap THEN printf('%,d kept for the next cell, %,d dropped (a packet may be in both counts)', forwarded, dropped)
      ELSE printf('%,d %s, %,d dropped', forwarded, iif(complete OR NOT forwarded, 'forwarded', 'kept for the next cell'), dropped)
           || iif(pending, printf(', %,d on the way', pending), '') END
    || CASE WHEN waited THEN printf('; the first arrived %s later', ms(round(first_packet_ms, 3) - round(left_ms, 3)))
            WHEN forwarded + dropped + pending = 0 THEN ''
            ELSE coalesce('; the next arrived at ' || s(first_packet_ms), '; none arrived before it left again or the run ended') END
    || '.' AS text
  FROM transfer
  UNION ALL
  SELECT left_ms, flow, min(seq),
    printf('  flow %d, %s: ', flow, iif(count(*) = 1, 'packet ' || min(seq), printf('%,d packets from %d to %d', count(*), min(seq), max(seq))))
    || CASE fate WHEN 'delivered' THEN printf('delivered, after at most %s', ms(max(delivered_ms - sent_ms)))
                 WHEN 'pending' THEN 'still on the way at the end'
                 ELSE printf('dropped (%s)', fate) END
  FROM caught GROUP BY left_ms, flow, fate
)
SELECT text FROM lines ORDER BY left_ms, flow, seq;

SELECT printf('Flow %d (%s): ', flow, direction)
       || iif(stall_ms ISNULL, 'nothing more was delivered before the UE left again or the run ended',
              iif(stall_ms = 0, 'it had nothing to send', printf('nothing was delivered for %s, until %s', ms(stall_ms), s(to_ms))))
       || printf('; %,d dropped.', lost)
FROM stalls JOIN flows USING (run, ue, flow)
WHERE run = :run AND ue = :ue
  AND (stalls.attempt IN (SELECT attempt FROM attempt) OR stalls.failure IN (SELECT t_ms FROM failure))
ORDER BY from_ms, flow;

SELECT 'The UE has no flow of packets.' FROM attempt
WHERE execute_ms NOTNULL AND NOT EXISTS (SELECT * FROM transfer) AND NOT EXISTS (SELECT * FROM uplinks)
