-- Percentiles of the longest wait between deliveries at a change of cell, by flow, cause and kind of handover or secondary change.
SELECT flow, traffic, direction, coalesce(reason, 'link_failure') AS cause,
       procedure AS kind, count(*) AS count, count(*) - count(stall_ms) AS unended, avg(stall_ms) AS mean_ms, median(stall_ms) AS p50_ms,
       percentile(stall_ms, 95) AS p95_ms, percentile(stall_ms, 99) AS p99_ms, max(stall_ms) AS max_ms, sum(lost) AS lost
FROM stalls JOIN flows USING (run, ue, flow) JOIN runs USING (run)
  LEFT JOIN (SELECT attempt, iif(outcome = 'success', 'handover', 'failed_handover') AS reason, kind AS procedure FROM attempts WHERE run = :run
             UNION ALL SELECT attempt, 'secondary_change', kind FROM secondary_attempts WHERE run = :run) USING (attempt)
WHERE run = :run AND (reason NOTNULL OR failure >= warmup_s * 1000)
GROUP BY 1, 2, 3, 4, 5 ORDER BY 1, 2, 3, 4, 5
