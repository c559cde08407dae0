-- The run's indicators, without its warm-up.
SELECT summary.*, level, warmup_s, reached_s, error,
       EXISTS (SELECT * FROM flows WHERE run = :run) AS has_flows, EXISTS (SELECT * FROM packet_flows WHERE run = :run) AS has_packet_flows
FROM summary JOIN runs USING (run) WHERE run = :run;
