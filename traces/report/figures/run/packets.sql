-- Each packet around an interruption.
-- Level: full
WITH RECURSIVE tenths (ue, tenth, last) AS (
  SELECT value ->> 0, floor((value ->> 2) / 100.0), floor((value ->> 3) / 100.0) FROM json_each(:spans)
  UNION ALL SELECT ue, tenth + 1, last FROM tenths WHERE tenth < last)
SELECT ue, flow, sent_ms, round(delivered_ms - sent_ms, 6) AS delay_ms, cell, nullif(fate, 'delivered') AS fate,
       round(core_ms, 3) AS core_ms, round(processing_ms, 3) AS processing_ms,
       round(interruption_ms, 3) AS interruption_ms, round(grant_ms, 3) AS grant_ms,
       round(queue_ms, 3) AS queue_ms, round(harq_ms, 3) AS harq_ms,
       round(rlc_ms, 3) AS rlc_ms, round(reordering_ms, 3) AS reordering_ms
FROM packets WHERE EXISTS (SELECT * FROM tenths) AND run = :run AND ue BETWEEN :first_ue AND :last_ue
  AND (+ue, floor(sent_ms / 100)) IN (SELECT ue, tenth FROM tenths)
ORDER BY :ue NOT IN (0, ue), sent_ms < :from_ms, sent_ms LIMIT 30000;
SELECT 'Thinned to 30,000 packets around incidents; --ue and --from choose others.' WHERE :rows = 30000
UNION ALL SELECT :thinned WHERE EXISTS (SELECT * FROM packets WHERE run = :run);
