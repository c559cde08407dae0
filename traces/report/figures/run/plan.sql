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
