-- Where the delay of delivered packets goes, on average, by flow and direction: over all, and over the slowest 1%.
-- Needs --trace full.
WITH timed AS MATERIALIZED (
  SELECT p.*, traffic, direction, delivered_ms - sent_ms AS delay_ms,
         row_number() OVER (by_flow ORDER BY delivered_ms - sent_ms DESC, p.rowid) <= (count(*) OVER by_flow + 99) / 100 AS slowest
  FROM packets p JOIN flows USING (run, ue, flow) JOIN runs USING (run)
  WHERE run = :run AND fate = 'delivered' AND sent_ms >= warmup_s * 1000
  WINDOW by_flow AS (PARTITION BY flow, traffic, direction)
)
SELECT flow, traffic, direction, column1 AS among, count(*) AS packets, avg(delay_ms) AS delay_ms,
       avg(core_ms) AS core_ms, avg(processing_ms) AS processing_ms, avg(interruption_ms) AS interruption_ms,
       avg(grant_ms) AS grant_ms, avg(queue_ms) AS queue_ms, avg(harq_ms) AS harq_ms, avg(rlc_ms) AS rlc_ms,
       avg(reordering_ms) AS reordering_ms
FROM timed, (VALUES ('all'), ('slowest')) WHERE column1 = 'all' OR slowest GROUP BY 1, 2, 3, 4 ORDER BY 1, 2, 3, 4
