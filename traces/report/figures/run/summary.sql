-- The run's indicators, without its warm-up.
SELECT summary.*, level, warmup_s, reached_s, error FROM summary JOIN runs USING (run) WHERE run = :run;
