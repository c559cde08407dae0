-- Their handovers and failures, warm-up included.
WITH changes AS (
  SELECT run, ue, execute_ms AS left_ms, complete_ms AS back_ms, source, target, 0 AS failed FROM handovers
  WHERE run IN (SELECT value FROM json_each(:beside)) AND outcome = 'success' AND event IS NOT 'recovery'
  UNION ALL SELECT run, ue, lost_ms, recovered_ms, source, recovered_cell, 1 FROM failures
  WHERE run IN (SELECT value FROM json_each(:beside)))
SELECT * FROM changes ORDER BY ue, left_ms LIMIT 20000;
SELECT 'Thinned to the first 20,000 changes, by UE and time; later stays are not known.' WHERE :rows = 20000;
