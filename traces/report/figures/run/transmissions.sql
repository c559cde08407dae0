-- The transport blocks around an interruption that failed or were sent again.
-- Level: slots
WITH RECURSIVE tenths (ue, tenth, last) AS (
  SELECT value ->> 0, floor((value ->> 2) / 100.0), floor((value ->> 3) / 100.0) FROM json_each(:spans)
  UNION ALL SELECT ue, tenth + 1, last FROM tenths WHERE tenth < last)
SELECT ue, direction, t_ms AS sent_ms, harq_attempt, ok
FROM transmissions WHERE EXISTS (SELECT * FROM tenths) AND run = :run AND ue BETWEEN :first_ue AND :last_ue
  AND (harq_attempt > 1 OR NOT ok)
  AND (+ue, floor(t_ms / 100)) IN (SELECT ue, tenth FROM tenths)
ORDER BY :ue NOT IN (0, ue), t_ms < :from_ms, t_ms LIMIT 30000;
SELECT 'Thinned to 30,000 transport blocks around incidents; --ue and --from choose others.' WHERE :rows = 30000
UNION ALL SELECT :thinned WHERE EXISTS (SELECT * FROM transmissions WHERE run = :run);
