-- Late video frames for each handover, by its kind, beside those that were far from any. `impacts` has the rule.
-- Needs --trace events.
WITH near AS MATERIALIZED (SELECT kind, frames, late_frames FROM impacts WHERE run = :run AND frames NOTNULL)
SELECT kind, count, frames, late_frames, 1.0 * late_frames / frames AS late_frame_ratio, mean_late, p95_late, max_late
FROM (
  SELECT kind, count(*) AS count, avg(late_frames) AS mean_late, percentile(late_frames, 95) AS p95_late,
         max(late_frames) AS max_late, sum(frames) AS frames, sum(late_frames) AS late_frames
  FROM near GROUP BY kind
  UNION ALL
  SELECT 'elsewhere', NULL, NULL, NULL, NULL, sum(frames) - (SELECT coalesce(sum(frames), 0) FROM near),
         sum(late_frames) - (SELECT coalesce(sum(late_frames), 0) FROM near)
  FROM flows WHERE run = :run HAVING sum(frames))
ORDER BY kind = 'elsewhere', kind = 'failure', kind
