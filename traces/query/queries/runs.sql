-- Every run in the trace.
SELECT run, scenario, policy, seed, overrides, duration_s, level, status FROM runs ORDER BY run
