-- `scores` is a row a run, with its setting.
WITH scores AS (
  SELECT handovers, failures, ping_pongs,
         (SELECT value FROM parameters WHERE run = s.run AND name = 'policy.a3.ttt_ms') AS ttt_ms,
         (SELECT value FROM parameters WHERE run = s.run AND name = 'prediction.skipped_periods') AS skipped,
         (SELECT value FROM overrides WHERE run = s.run AND name = 'prediction.predictor') AS predictor,
         (SELECT value FROM metrics WHERE run = s.run AND name = 'rsrp_error_db') AS error_db,
         (SELECT value FROM metrics WHERE run = s.run AND name = 'event_f1') AS f1
  FROM summary s WHERE status = 'complete')
