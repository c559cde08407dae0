-- The real network's run, and those beside it.
SELECT run, policy, overrides, reached_s FROM runs WHERE run IN (SELECT value FROM json_each(:beside))
ORDER BY policy <> 'logged', run;
SELECT printf('These are %d of %,d settings, each at its latest seed; --run N puts any run beside its log.', :rows, count(DISTINCT setting))
FROM runs WHERE status = 'complete' AND NOT :run HAVING count(*) > :rows;
