-- Each packet around an interruption.
-- Level: full
WITH RECURSIVE slots (ue, slot, last) AS (
  -- Tenths of a second, from two before service stops until two after it resumes.
  SELECT ue, floor(start_ms / 100) - 2, floor((start_ms + min(coalesce(interruption_ms, 2000), 2000)) / 100) + 2
  FROM interruptions
  WHERE run = :run AND ue BETWEEN :first_ue AND :last_ue AND start_ms BETWEEN :since_ms AND :until_ms
  UNION ALL
  SELECT ue, slot + 1, last FROM slots WHERE slot < last)
SELECT ue, round(sent_ms, 3) AS sent_ms, round(delivered_ms - sent_ms, 3) AS delay_ms, cell,
       nullif(fate, 'delivered') AS fate
FROM packets WHERE run = :run AND ue BETWEEN :first_ue AND :last_ue
  AND (+ue, floor(sent_ms / 100)) IN (SELECT ue, slot FROM slots)
ORDER BY packets.sent_ms LIMIT 30000;
SELECT 'Thinned to the first 30,000 packets around interruptions.' WHERE :rows = 30000
UNION ALL SELECT :thinned FROM runs WHERE run = :run AND level IN ('full', 'slots');
