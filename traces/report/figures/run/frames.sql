-- Each video frame around an interruption.
-- Level: events
WITH RECURSIVE tenths (ue, tenth, last) AS (
  SELECT value ->> 0, floor((value ->> 2) / 100.0), floor((value ->> 3) / 100.0) FROM json_each(:spans)
  UNION ALL SELECT ue, tenth + 1, last FROM tenths WHERE tenth < last)
SELECT ue, flow, sent_ms, round(delay_ms, 3) AS delay_ms, late
FROM frames WHERE EXISTS (SELECT * FROM tenths) AND run = :run AND ue BETWEEN :first_ue AND :last_ue
  AND (+ue, floor(sent_ms / 100)) IN (SELECT ue, tenth FROM tenths)
ORDER BY :ue NOT IN (0, ue), sent_ms < :from_ms, sent_ms LIMIT 30000;
SELECT 'Thinned to 30,000 frames around incidents; --ue and --from choose others.' WHERE :rows = 30000
UNION ALL SELECT :thinned WHERE EXISTS (SELECT * FROM frames WHERE run = :run);
