-- The real network's run that goes with this one, or for a sweep the latest; and which runs to put beside it.
SELECT max(run) AS logged_run FROM runs WHERE policy = 'logged' AND status = 'complete'
  AND (NOT :run OR world IS (SELECT world FROM runs WHERE run = :run));

SELECT json_group_array(run) AS beside FROM (
  SELECT max(run) AS run FROM runs
  WHERE status = 'complete' AND world IS (SELECT world FROM runs WHERE run = :logged_run)
    AND (:run IN (0, :logged_run) OR run IN (:run, :logged_run))
  GROUP BY setting ORDER BY max(run) <> :logged_run, 1 LIMIT 12);
