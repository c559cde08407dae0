-- Percentiles of the longest wait between deliveries at a change of cell, by flow, cause and kind of handover.
SELECT flow, traffic, direction, iif(failure NOTNULL, 'link_failure', iif(outcome = 'success', 'handover', 'failed_handover')) AS cause,
       procedure AS kind, count(*) AS count, count(*) - count(stall_ms) AS unended, avg(stall_ms) AS mean_ms, median(stall_ms) AS p50_ms,
       percentile(stall_ms, 95) AS p95_ms, percentile(stall_ms, 99) AS p99_ms, max(stall_ms) AS max_ms, sum(lost) AS lost
FROM stalls JOIN flows USING (run, ue, flow) JOIN runs USING (run)
  LEFT JOIN (SELECT attempt, outcome, kind AS procedure FROM attempts WHERE run = :run) USING (attempt)
WHERE run = :run AND (outcome NOTNULL OR failure >= warmup_s * 1000)
GROUP BY 1, 2, 3, 4, 5 ORDER BY 1, 2, 3, 4, 5
