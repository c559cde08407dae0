-- The coverage of each carrier as the run starts.
-- Level: events
SELECT carrier, x_m, y_m, step_m AS side_m, round(rsrp_dbm, 1) AS rsrp_dbm, round(sinr_db, 1) AS sinr_db
FROM coverage WHERE run = :run;
