-- Late video frames for each handover of a flow, by its kind, beside those that were far from any.
-- A frame belongs to a handover or failure if it was sent from 100 ms before the UE left its cell
-- until 300 ms after. Needs --trace events.
WITH departures AS (
  SELECT ue, execute_ms AS left_ms, kind FROM attempts
  WHERE run = :run AND outcome = 'success' AND event <> 'recovery'
  UNION ALL SELECT ue, lost_ms, 'failure' FROM losses WHERE run = :run
), placed AS (
  SELECT ue, flow, late, t_ms, max(left_ms) OVER (PARTITION BY ue ORDER BY t_ms) AS left_ms
  FROM (SELECT ue, NULL AS flow, NULL AS late, left_ms - 100 AS t_ms, left_ms FROM departures
        UNION ALL SELECT ue, flow, late, sent_ms, NULL FROM frames WHERE run = :run)
), windows AS (
  SELECT ue, iif(t_ms < left_ms + 300, left_ms, NULL) AS near_ms, count(*) AS frames, sum(late) AS late
  FROM placed WHERE flow NOTNULL GROUP BY ue, flow, near_ms
)
SELECT coalesce(kind, 'elsewhere') AS kind, nullif(count(kind), 0) AS count, sum(frames) AS frames, sum(late) AS late_frames,
       total(late) / sum(frames) AS late_frame_ratio, avg(iif(kind ISNULL, NULL, late)) AS mean_late,
       percentile(iif(kind ISNULL, NULL, late), 95) AS p95_late, max(iif(kind ISNULL, NULL, late)) AS max_late
FROM windows w LEFT JOIN departures d ON d.ue = w.ue AND d.left_ms = w.near_ms
GROUP BY d.kind ORDER BY d.kind ISNULL, d.kind = 'failure', d.kind
