-- What the flows of each traffic model and direction got, on average and in the worst 5% of them.
SELECT traffic, direction, count(*) AS flows, avg(goodput_mbps) AS goodput_mbps,
       percentile(goodput_mbps, 5) AS p5_goodput_mbps,
       iif(count(budget_ms), 1 - total(late + dropped) / sum(delivered + dropped + overdue), NULL) AS in_time_ratio,
       total(late_frames) / sum(frames) AS late_frame_ratio, avg(satisfied) AS satisfied_ratio,
       avg(mean_rtt_ms) AS mean_rtt_ms, avg(mos) AS mean_mos, percentile(mos, 5) AS p5_mos
FROM flows WHERE run = :run GROUP BY traffic, direction
