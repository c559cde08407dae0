-- The run's counters of handovers and failures, with the names of TS 28.552 beside ours.
WITH pairs AS (SELECT * FROM cell_pairs WHERE run = :run),
-- A site stands for a gNB.
tried AS (
  SELECT h.*, iif(a.site = b.site, 'Intra', 'Inter') AS gnb, iif(a.freq_mhz = b.freq_mhz, 'Intra', 'Inter') AS freq,
         CASE h.kind WHEN 'conditional' THEN 'Cho' WHEN 'daps' THEN 'DapsHo' WHEN 'ltm' THEN NULL ELSE 'Ho' END AS family
  FROM attempts h JOIN cells a ON (a.run, a.cell) = (h.run, h.source) JOIN cells b ON (b.run, b.cell) = (h.run, h.target)
  WHERE h.run = :run)
SELECT 'too_late' AS counter, 'HO.IntraSys.TooLate' AS ts_28_552, coalesce(sum(too_late), 0) AS count FROM pairs
UNION ALL SELECT 'too_early', 'HO.IntraSys.TooEarly', coalesce(sum(too_early), 0) FROM pairs
UNION ALL SELECT 'wrong_cell', 'HO.IntraSys.ToWrongCell', coalesce(sum(wrong_cell), 0) FROM pairs
UNION ALL SELECT 'ping_pongs', NULL, coalesce(sum(ping_pongs), 0) FROM pairs
UNION ALL SELECT 'handovers', 'MM.' || family || 'Exe' || gnb || 'Succ', count(*) FROM tried WHERE outcome = 'success' GROUP BY 2
UNION ALL SELECT 'handovers, by frequency', 'MM.HoExe' || freq || 'FreqSucc', count(*) FROM tried WHERE outcome = 'success' GROUP BY 2
UNION ALL SELECT iif(command_ms NOTNULL, 'handover_failures', 'handover_failures, before the command'),
          iif(gnb = 'Inter' AND family <> 'Cho' AND command_ms NOTNULL, 'MM.' || family || 'ExeInterFail', NULL), count(*)
          FROM tried WHERE outcome = 'failed' GROUP BY 1, 2
UNION ALL SELECT 'rejections', iif(gnb = 'Inter', 'MM.' || family || 'PrepInterFail', NULL), count(*)
          FROM tried WHERE outcome = 'rejected' GROUP BY 2
