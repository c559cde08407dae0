-- A predictor's mean absolute L3 RSRP error and event F1, beside the run's handovers, failures and ping-pongs.
WITH scores AS (
  SELECT max(value) FILTER (WHERE name = 'rsrp_error_db') AS rsrp_error_db,
         max(value) FILTER (WHERE name = 'event_f1') AS event_f1,
         max(value) FILTER (WHERE name = 'matched_events') AS matched,
         max(value) FILTER (WHERE name = 'predicted_events') AS predicted,
         max(value) FILTER (WHERE name = 'actual_events') AS actual
  FROM metrics WHERE run = :run AND ue ISNULL)
SELECT rsrp_error_db, event_f1, matched / predicted AS precision, matched / actual AS recall,
       handovers, failures, ping_pongs
FROM scores, summary WHERE run = :run
