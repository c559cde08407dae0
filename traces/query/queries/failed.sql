-- Every run that is not complete, and why.
SELECT run, scenario, policy, seed, overrides, status, error FROM runs WHERE status <> 'complete' ORDER BY run
