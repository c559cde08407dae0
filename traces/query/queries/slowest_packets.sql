-- The 20 packets that took longest, and where their time went.
-- Needs --trace full.
SELECT ue, flow, direction, seq, sent_ms, delivered_ms - sent_ms AS delay_ms,
       core_ms, processing_ms, interruption_ms, grant_ms, queue_ms, harq_ms, rlc_ms, reordering_ms
FROM packets JOIN flows USING (run, ue, flow) JOIN runs USING (run)
WHERE run = :run AND fate = 'delivered' AND sent_ms >= warmup_s * 1000
ORDER BY delay_ms DESC, ue, flow, seq LIMIT 20
