-- The other indicators at 900 users, and the loss at 100
SELECT replace(policy, method, '`' || method || '`') AS Policy, interval(success, 2) AS "Success, %",
       interval(handovers_per_ue_min, 1) AS "Handovers per user-minute", interval(ping_pongs, 0) AS "Ping-pongs, %",
       interval(failures_per_ue_hour, 1) AS "Failures per user-hour", interval(whole_loss, 1) AS "Loss in the whole run, %",
       (SELECT interval(loss, 1) FROM results WHERE policy = r.policy AND users = 100) AS "Loss at 100 users, %",
       (SELECT format('%.1f', 100 * value) FROM scores WHERE policy = r.policy AND name = 'accuracy') AS "Accuracy, %"
FROM results r WHERE users = 900 GROUP BY r.policy ORDER BY min(run)
