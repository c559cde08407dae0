-- Where the delay of delivered packets goes, on average, by flow and direction: over all, and over the slowest 1%.
-- Needs --trace full.
WITH timed AS MATERIALIZED (
  SELECT p.*, traffic, direction, delivered_ms - sent_ms AS delay_ms
  FROM packets p JOIN flows USING (run, ue, flow) JOIN runs USING (run)
  WHERE run = :run AND fate = 'delivered' AND sent_ms >= warmup_s * 1000
), tails AS (
  SELECT flow, traffic, direction, percentile(delay_ms, 99) AS p99_ms FROM timed GROUP BY 1, 2, 3
)
SELECT timed.flow, timed.traffic, timed.direction, column1 AS among, count(*) AS packets, avg(delay_ms) AS delay_ms,
       avg(core_ms) AS core_ms, avg(processing_ms) AS processing_ms, avg(interruption_ms) AS interruption_ms,
       avg(grant_ms) AS grant_ms, avg(queue_ms) AS queue_ms, avg(harq_ms) AS harq_ms, avg(rlc_ms) AS rlc_ms,
       avg(reordering_ms) AS reordering_ms
FROM timed JOIN tails ON (timed.flow, timed.traffic) = (tails.flow, tails.traffic) AND timed.direction IS tails.direction,
     (VALUES ('all'), ('slowest'))
WHERE column1 = 'all' OR delay_ms >= p99_ms GROUP BY 1, 2, 3, 4 ORDER BY 1, 2, 3, 4
