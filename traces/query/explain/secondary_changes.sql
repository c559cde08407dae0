-- The nearest change of the SCG, MCG recovery and change of an SCell, each step by step.

-- A row tells its end only if it was completed. What cancels one is dated by its own row.
CREATE TEMP TABLE procedures AS
WITH begun AS (
  SELECT *, substr(kind, 1, instr(kind, '_')) AS family, kind IN ('scg_failure', 'mcg_recovery') AS on_failure,
         iif(kind IN ('scg_failure', 'mcg_recovery'), report_ms, coalesce(trigger_ms, decision_ms)) AS start_ms,
         outcome = 'success' AND command_ms ISNULL AS at_once
  FROM changes
)
SELECT *, coalesce(complete_ms, CASE
    WHEN outcome = 'unfinished' THEN (SELECT reached_ms FROM asked)
    WHEN cause = 'departure' THEN (SELECT t_ms FROM log WHERE kind = 'departure')
    WHEN kind = 'mcg_recovery' THEN (SELECT lost_ms FROM breaks WHERE recovery = c.id)
    WHEN kind = 'scg_failure' THEN start_ms
    WHEN outcome <> 'cancelled' THEN (SELECT t_ms FROM log WHERE kind IN ('secondary_reject', 'scg_t304_expiry') AND attempt = c.attempt)
    WHEN cause = 'handover' THEN (SELECT min(iif(kind = 'daps', command_ms, execute_ms)) FROM tries
                                  WHERE iif(kind = 'daps', command_ms, execute_ms) >= c.start_ms)
    WHEN cause = 'link_failure' THEN (SELECT min(t_ms) FROM breaks WHERE t_ms >= c.start_ms)
    ELSE (SELECT min(execute_ms) FROM changes WHERE kind GLOB 'scg_*' AND id <> c.id AND execute_ms >= c.start_ms) END) AS end_ms
FROM begun c;

CREATE TEMP TABLE told AS
WITH near AS (
  SELECT p.*, max(iif(conditional, start_ms, coalesce(entered_ms, start_ms)) - :t, :t - coalesce(end_ms, start_ms), 0) AS distance_ms
  FROM procedures p, asked WHERE distance_ms <= near_ms OR id IN (SELECT recovery FROM failure)
), nearest AS (
  SELECT * FROM near n WHERE distance_ms = (SELECT min(distance_ms) FROM near WHERE (family, at_once) = (n.family, n.at_once))
)
SELECT * FROM procedures
WHERE id IN (SELECT id FROM nearest)
   -- An access that runs out of time, and the SCG failure that it is, go together.
   OR cause = 't304' AND id + iif(on_failure, -1, 1) IN (SELECT id FROM nearest WHERE cause = 't304' AND on_failure <> procedures.on_failure);

SELECT char(10) || printf('No secondary change was attempted within %s.', s(near_ms))
       || coalesce(' The last began at ' || (SELECT s(max(start_ms)) FROM procedures WHERE start_ms < :t) || '.', '')
       || coalesce(' The next begins at ' || (SELECT s(min(start_ms)) FROM procedures WHERE start_ms > :t) || '.', '')
FROM asked WHERE NOT EXISTS (SELECT * FROM told) AND (EXISTS (SELECT * FROM changes) OR EXISTS (SELECT * FROM secondary_lines));

CREATE TEMP TABLE causes (cause PRIMARY KEY, because);
INSERT INTO causes VALUES
  ('admission', 'the target was full'), ('cell_off', 'the target was off'),
  ('t304', 'the UE did not reach the PSCell in time'), ('t310', 'T310 expired'), ('t316', 'T316 expired before a command came'),
  ('rlc', 'RLC gave up'), ('random_access', 'random access gave up'), ('beam_failure', 'its beam failed and was not recovered'),
  ('departure', 'the UE left the run'), ('end', 'the run ended'), ('attach', 'the UE starts with it'),
  ('handover', 'of a handover'), ('link_failure', 'the PCell failed'), ('scg_change', 'the PSCell changed'),
  ('scg_release', 'the SCG was released'), ('scg_failure', 'the SCG failed');

-- Steps of one instant come in the order of `rank`.
CREATE TEMP TABLE change_steps AS
WITH wording (kind, rank, text) AS (VALUES
  ('sn_request', 4, 'request reaches the secondary node'),
  ('sn_acknowledge', 5, 'acknowledgement reaches the master node'),
  ('secondary_reject', 5, 'rejection reaches the master node'),
  ('secondary_ready', 10, 'UE has processed the command'),
  ('scg_preamble', 11, 'preamble reaches the PSCell'),
  ('scg_random_access_response', 12, 'random access response reaches the UE'),
  ('reconfiguration_complete', 13, 'completion reaches the master node'),
  ('sn_reconfiguration_complete', 14, 'completion reaches the secondary node'),
  ('scg_t304_expiry', 14, 'T304 expires')
), own AS MATERIALIZED (
  SELECT id, told.kind AS procedure, t_ms, log.kind, detail FROM told JOIN log USING (attempt)
)
SELECT id, entered_ms AS t_ms, 1 AS rank, event || ' condition holds' AS text FROM told
UNION ALL
SELECT id, (SELECT max(t_ms) FROM log WHERE kind = iif(family = 'scg_', 'scg_t310_start', 't310_start') AND t_ms <= start_ms), 1,
       printf('%s is out of sync; T310 starts', iif(family = 'scg_', 'PSCell', 'PCell'))
FROM told WHERE on_failure AND coalesce((SELECT cause FROM breaks WHERE recovery = told.id), cause) IN ('t310', 't312')
UNION ALL
SELECT id, report_ms, 2, CASE kind WHEN 'scg_failure' THEN 'UE suspends the SCG, and sends its failure information through the MCG'
                                   WHEN 'mcg_recovery' THEN 'UE suspends the MCG, starts T316, and sends its failure information through the SCG'
                                   ELSE 'report is sent' END FROM told
UNION ALL
SELECT id, decision_ms, 3, CASE
    WHEN kind = 'scg_failure' THEN 'information reaches the master node, which releases the SCG'
    WHEN kind = 'mcg_recovery' THEN 'information reaches the master node, which ' || coalesce('chooses cell ' || target, 'finds no neighbour above Qout in it')
    WHEN kind = 'scg_keep' THEN 'UE leaves its PCell; the SCG pauses'
    ELSE iif(event IN ('policy', 'script'), event, 'network') || ' decides' END FROM told
UNION ALL
SELECT id, command_ms, 6, iif(on_failure, 'handover command reaches the UE, through the SCG',
                              'command reaches the UE' || iif(conditional, ', which keeps it as a candidate', ''))
FROM told WHERE kind <> 'scg_keep'
UNION ALL
SELECT id, trigger_ms, 7, 'candidate is chosen' FROM told
UNION ALL
SELECT id, execute_ms, 8, printf('UE leaves cell %d', source) FROM told WHERE source NOTNULL AND NOT on_failure AND kind <> 'scg_keep'
UNION ALL
SELECT id, t_ms, 9, 'handover is complete; the UE turns to its PSCell' FROM own WHERE procedure = 'scg_keep' AND kind = 'scg_t304_start'
UNION ALL
SELECT id, t_ms, rank, text FROM own JOIN wording USING (kind)
UNION ALL
SELECT id, t_ms, 13, replace(replace(replace(replace(detail, 'secondary_', ''), 'scg_', ''), 'mcg_', ''), '_', ' ') || ' is lost, and tried again'
FROM own WHERE kind = 'secondary_message_lost'
UNION ALL
SELECT id, min(t_ms), 11, printf('preamble %d ', transmission) || missed || iif(count(*) > 1, printf('; likewise %d more', count(*) - 1), '')
FROM told, accesses a WHERE family = 'scg_' AND cell = target AND t_ms > execute_ms AND t_ms <= end_ms GROUP BY id, a.outcome
UNION ALL
SELECT id, complete_ms, 15, iif(target ISNULL, 'release is complete', printf('cell %d serves', target)) FROM told
WHERE NOT on_failure AND kind <> 'scg_release'
UNION ALL
SELECT id, end_ms, 15, CASE WHEN outcome = 'unfinished' THEN 'run ends' WHEN outcome = 'cancelled' THEN 'it is cancelled'
                            ELSE iif(cause = 't316', 'T316 expires', 'SCG fails too') || '; the UE re-establishes' END
FROM told WHERE outcome IN ('unfinished', 'cancelled') OR kind = 'mcg_recovery' AND outcome = 'failed';

-- Rounded to the microsecond before they are subtracted, so that the parts add up as shown.
UPDATE change_steps SET t_ms = round(t_ms, 3);
DELETE FROM change_steps WHERE t_ms ISNULL OR id IN (SELECT id FROM told WHERE at_once);

WITH lines (id, part, place, text) AS (
  SELECT id, 1, 0, char(10) || CASE kind
      WHEN 'scg_failure' THEN printf('SCG failure on cell %d', source)
      WHEN 'mcg_recovery' THEN printf('Fast MCG recovery from cell %d', source)
      WHEN 'scg_keep' THEN printf('Return to PSCell %d after a handover', target)
      ELSE iif(family = 'scg_', 'SCG', 'SCell')
        || CASE WHEN source ISNULL THEN printf(' addition of cell %d', target) WHEN target ISNULL THEN printf(' release of cell %d', source)
                ELSE printf(' change from cell %d to cell %d', source, target) END
        || iif(at_once, ' at ' || s(start_ms), printf(' (%s%s)', iif(conditional, 'conditional, ', ''), event)) END
    || iif(at_once OR kind = 'scg_failure', '', ': ' || outcome) || coalesce(', because ' || because, '') || iif(at_once, '.', '')
  FROM told LEFT JOIN causes ON causes.cause = iif(at_once, event, told.cause)
  UNION ALL
  SELECT id, 2, row_number() OVER in_turn, printf('  %-12s %12s  %s', s(t_ms), '+' || ms(t_ms - lag(t_ms) OVER in_turn), text)
  FROM change_steps WINDOW in_turn AS (PARTITION BY id ORDER BY t_ms, rank, rowid)
  UNION ALL
  SELECT id, 3, 0, printf('  %-12s %12s', 'in all', ms(max(t_ms) - min(t_ms)))
    || iif(execution_ms > 0 AND NOT on_failure, printf('  of which %s of execution', ms(execution_ms)), '')
  FROM told JOIN change_steps USING (id) WHERE end_ms NOTNULL GROUP BY id
  UNION ALL
  SELECT id, 4, 0, 'The master node never had the information.' FROM told WHERE on_failure AND decision_ms ISNULL
  UNION ALL
  SELECT id, 5, flow, printf('Flow %d (%s): ', flow, direction)
    || iif(stall_ms ISNULL, 'nothing more was delivered before the next change or the end of the run',
           iif(stall_ms = 0, 'it had nothing to send', printf('its longest wait between deliveries was %s, until %s', ms(stall_ms), s(to_ms))))
    || printf('; %,d dropped.', lost)
  FROM told JOIN stalls USING (run, ue, attempt) JOIN flows USING (run, ue, flow)
)
SELECT text FROM lines JOIN told USING (id) ORDER BY start_ms, id, part, place;
