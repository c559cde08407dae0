-- A page cannot hold every sample of a large run, and a thinned curve would hide what triggered a
-- handover. So it keeps all the detail of some UEs over some time: about 65,000 samples.
WITH sized AS MATERIALIZED (
  SELECT coalesce(reached_s, duration_s) * 1000 AS end_ms, warmup_s * 1000 AS warmup_ms,
         coalesce((SELECT max(ue) FROM ues WHERE run = :run),
                  (SELECT max(ue) FROM events WHERE run = :run), 1) AS ue_count,
         coalesce((SELECT max(value) FROM parameters
                   WHERE run = :run AND name = 'measurement.period_ms'), 200) AS period_ms
  FROM runs WHERE run = :run
), chosen AS (
  SELECT *, min(ue_count, max(4, floor(65000 / (end_ms / period_ms + 1)))) AS kept FROM sized
), spanned AS (
  SELECT *, floor(65000 / kept) * period_ms AS span_ms FROM chosen
), placed AS (
  SELECT *, max(1, min(:ue, ue_count - kept + 1)) AS first_ue,
         max(0, min(iif(:from_ms, :from_ms, warmup_ms), end_ms - span_ms)) AS since_ms FROM spanned
)
SELECT end_ms, warmup_ms, ue_count, first_ue, first_ue + kept - 1 AS last_ue, since_ms,
       min(end_ms, since_ms + span_ms) AS until_ms FROM placed;

-- And 30,000 events.
SELECT t_ms - 1e-6 AS until_ms FROM events
WHERE run = :run AND ue BETWEEN :first_ue AND :last_ue AND t_ms BETWEEN :since_ms AND :until_ms
LIMIT 1 OFFSET 30000;

-- These tables are written in order of time, so a rowid saves reading the rest.
SELECT coalesce((SELECT rowid FROM samples WHERE :until_ms < :end_ms AND run = :run AND t_ms > :until_ms LIMIT 1),
                (SELECT max(rowid) FROM samples), 0) AS last_sample,
       coalesce((SELECT rowid FROM measurements WHERE :until_ms < :end_ms AND run = :run AND t_ms > :until_ms LIMIT 1),
                (SELECT max(rowid) FROM measurements), 0) AS last_measurement,
       iif(level <> 'summary' AND (:last_ue - :first_ue + 1 < :ue_count OR :until_ms - :since_ms < :end_ms),
           printf('Thinned to UEs %d to %d of %,d, from %g to %g s of %g; --ue and --from choose others.',
                  :first_ue, :last_ue, :ue_count, :since_ms / 1e3, :until_ms / 1e3, :end_ms / 1e3),
           NULL) AS thinned
FROM runs WHERE run = :run;

-- The time around each incident for which the page holds the user plane, as [UE, moment, from, to]: from
-- 200 ms before its first step, or before data stopped, until 200 ms after its last step and its stalls.
WITH own AS MATERIALIZED (
  SELECT ue, t_ms, kind, attempt, detail IS 'secondary' AS secondary FROM events WHERE run = :run AND ue BETWEEN :first_ue AND :last_ue
    AND (attempt NOTNULL OR kind IN ('t310_start', 'beam_failure', 'beam_recovery', 'scg_t310_start', 'measurement_report',
                                     'handover_complete', 'reestablishment_complete', 'setup_complete')
         OR kind = 'ttt_expiry' AND detail NOT IN ('execution', 'l1'))
), starts AS MATERIALIZED (
  -- The latest start of T310, and the latest beam failure, each until something has settled it.
  SELECT * FROM (SELECT ue, t_ms, kind, lead(t_ms, 1, :end_ms + 1) OVER (PARTITION BY ue, cause ORDER BY t_ms) AS next_ms
                 FROM own JOIN (SELECT 't310_start' AS cause UNION ALL SELECT 'beam_failure')
                   ON kind IN (cause, 'handover_complete', 'reestablishment_complete', 'setup_complete')
                      OR (kind, cause) = ('beam_recovery', 'beam_failure')
                 WHERE NOT secondary)
  WHERE kind IN ('t310_start', 'beam_failure')
  UNION ALL
  -- And each expiry of a time-to-trigger, until a report has arrived.
  SELECT * FROM (SELECT ue, t_ms, kind, min(iif(kind = 'ttt_expiry', :end_ms + 1, t_ms)) OVER (PARTITION BY ue ORDER BY t_ms DESC)
                 FROM own WHERE kind IN ('ttt_expiry', 'measurement_report', 'handover_complete', 'reestablishment_complete', 'setup_complete'))
  WHERE kind = 'ttt_expiry'
), incidents AS MATERIALIZED (
  SELECT ue, attempt, NULL AS failure, coalesce(execute_ms, trigger_ms, decision_ms) AS t_ms, execute_ms AS left_ms,
         coalesce(entered_ms, report_ms, decision_ms) AS first_ms, interruption_ms, no_data_ms
  FROM attempts WHERE run = :run AND ue BETWEEN :first_ue AND :last_ue
  UNION ALL
  SELECT ue, attempt, NULL, coalesce(execute_ms, trigger_ms, decision_ms, report_ms), NULL,
         coalesce(iif(kind = 'scg_failure' AND cause IN ('t310', 'beam_failure'),
                      (SELECT max(t_ms) FROM own WHERE ue = c.ue AND t_ms <= report_ms
                         AND iif(cause = 't310', kind = 'scg_t310_start', kind = 'beam_failure' AND secondary)), NULL),
                  entered_ms, report_ms, decision_ms), NULL, NULL
  FROM secondary_attempts c WHERE run = :run AND ue BETWEEN :first_ue AND :last_ue
  UNION ALL
  SELECT ue, NULL, t_ms, lost_ms, lost_ms,
         coalesce((SELECT min(t_ms) FROM starts WHERE ue = f.ue AND f.lost_ms BETWEEN t_ms AND next_ms AND f.t_ms < next_ms), t_ms),
         recovered_ms - lost_ms, no_data_ms
  FROM losses f WHERE run = :run AND ue BETWEEN :first_ue AND :last_ue
), moments (ue, t_ms, from_ms, to_ms) AS (
  SELECT ue, t_ms, min(t_ms, first_ms), coalesce(left_ms + interruption_ms, iif(left_ms ISNULL, t_ms, :end_ms)) FROM incidents
  UNION ALL SELECT ue, t_ms, left_ms + interruption_ms - no_data_ms, NULL FROM incidents
  UNION ALL SELECT ue, i.t_ms, own.t_ms, own.t_ms FROM incidents i JOIN own USING (ue, attempt)
  UNION ALL SELECT ue, t_ms, from_ms, to_ms FROM incidents JOIN stalls USING (ue, attempt) WHERE run = :run AND stall_ms IS NOT 0
  UNION ALL SELECT ue, t_ms, from_ms, to_ms FROM incidents JOIN stalls USING (ue, failure) WHERE run = :run AND stall_ms IS NOT 0
)
SELECT iif(EXISTS (SELECT * FROM packets WHERE run = :run) OR EXISTS (SELECT * FROM frames WHERE run = :run),
           (SELECT json_group_array(json_array(ue, t_ms, from_ms, to_ms))
            FROM (SELECT ue, t_ms, floor(min(from_ms)) - 200 AS from_ms, ceil(max(to_ms)) + 200 AS to_ms
                  FROM moments WHERE t_ms BETWEEN :since_ms AND :until_ms GROUP BY ue, t_ms)),
           '[]') AS spans;
