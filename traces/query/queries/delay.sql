-- Delay and loss of packets, by when they were sent from the start of a handover's execution.
-- Needs --trace full.
WITH marks AS (
  SELECT ue, execute_ms AS t_ms, execute_ms, NULL AS fate, NULL AS delay_ms
  FROM attempts WHERE run = :run AND execute_ms IS NOT NULL
  UNION ALL
  SELECT ue, sent_ms + 100, NULL, fate, delivered_ms - sent_ms FROM packets WHERE run = :run
), placed AS (
  -- A packet belongs to the last execution that starts within 100 ms after it is sent, or before.
  SELECT fate, delay_ms,
         t_ms - max(execute_ms) OVER (PARTITION BY ue ORDER BY t_ms) AS into_window_ms
  FROM marks
)
SELECT CAST(into_window_ms / 20 AS INTEGER) * 20 - 100 AS from_ms, count(*) AS packets,
       sum(fate NOT IN ('delivered', 'pending')) AS dropped,
       avg(delay_ms) AS mean_delay_ms, max(delay_ms) AS max_delay_ms
FROM placed WHERE fate IS NOT NULL AND into_window_ms < 400 GROUP BY 1 ORDER BY 1
