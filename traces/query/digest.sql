-- The lines that `hosim run` prints. A line with nothing to say is NULL.
-- Each column of `summary` is a pass over its table, so the attempts are counted here in one.
WITH s AS MATERIALIZED (
  SELECT scenario, policy, seed, ues, ping_pongs, link_failures, outage_ratio, mean_rate_mbps, mean_sinr_db,
         gap_ratio, no_data_ratio, mean_delay_ms, late_ratio, satisfied_ratio, scg_additions, scg_changes, scg_releases,
         scg_failures, mcg_recoveries, mean_scg_execution_ms, scg_ratio, scell_additions, scell_changes, scell_releases, a.*
  FROM summary, (SELECT count(*) AS attempts, count(*) FILTER (WHERE outcome = 'success') AS handovers,
                        count(*) FILTER (WHERE outcome = 'failed') AS handover_failures,
                        count(*) FILTER (WHERE outcome = 'rejected') AS rejections
                 FROM attempts WHERE run = :run) a
  WHERE run = :run)
SELECT printf('%s: %,d %s, %,d %s, %.10g s, policy %s, seed %d', scenario,
              cells, iif(cells = 1, 'cell', 'cells'), ues, iif(ues = 1, 'UE', 'UEs'), reached_s, policy, seed)
FROM s, (SELECT count(*) AS cells FROM cells WHERE run = :run), (SELECT reached_s FROM runs WHERE run = :run)
UNION ALL
SELECT printf('  handovers      %,d of %,d attempted; failed %,d, rejected %,d, ping-pongs %,d',
              handovers, attempts, handover_failures, rejections, ping_pongs)
       || iif(rest > 0, printf('; %,d cut short', rest), '')
FROM (SELECT *, attempts - handovers - handover_failures - rejections AS rest FROM s)
UNION ALL
SELECT * FROM (
  SELECT printf('  interruption   %s: ', iif(cause = 'handover', 'successes', 'failures'))
         || iif(count(interruption_ms), printf('%.1f ms on average, %.1f ms at most', avg(interruption_ms), max(interruption_ms)),
                'none has ended')
         || iif(count(no_data_ms), printf('; no data for %.1f ms on average', avg(no_data_ms)), '')
  FROM interruptions WHERE run = :run GROUP BY cause <> 'handover' ORDER BY cause <> 'handover')
UNION ALL
SELECT printf('  link failures  %,d; outage %.2f%% of the time', link_failures, 100 * outage_ratio)
       || iif(no_data_ratio ISNULL, '', printf(', no data %.2f%%', 100 * no_data_ratio)) FROM s
UNION ALL
SELECT printf('  SCG            added %,d, changed %,d, released %,d, failed %,d', scg_additions, scg_changes, scg_releases, scg_failures)
       || iif(rejected, printf(', rejected %,d', rejected), '')
       || iif(mean_scg_execution_ms ISNULL, '', printf('; execution %.1f ms on average', mean_scg_execution_ms))
       || printf('; served %.1f%% of the time', 100 * scg_ratio)
FROM s, (SELECT count(*) AS tried, total(outcome = 'rejected') AS rejected FROM secondary_attempts WHERE run = :run AND kind GLOB 'scg_*')
WHERE tried OR scg_ratio > 0
UNION ALL
SELECT printf('  MCG recovery   %,d of %,d brought a handover command', mcg_recoveries, tried)
FROM s, (SELECT count(*) AS tried FROM secondary_attempts WHERE run = :run AND kind = 'mcg_recovery') WHERE tried
UNION ALL
SELECT printf('  SCells         added %,d, changed %,d, released %,d', scell_additions, scell_changes, scell_releases)
FROM s WHERE scell_additions + scell_changes + scell_releases
UNION ALL
SELECT printf('  link           %.2f Mbit/s and %.1f dB SINR on average', mean_rate_mbps, round(mean_sinr_db, 1) + 0)
       || iif(gap_ratio > 0, printf('; gaps %.1f%% of the time', 100 * gap_ratio), '')
FROM s WHERE mean_sinr_db IS NOT NULL
UNION ALL
SELECT printf('  packets        %,d of %,d delivered', delivered, sent)
       || iif(pending > 0, printf(', %,d on the way', pending), '')
       || printf(', %.2f%% lost', 100.0 * dropped / sent)
       || iif(late_ratio ISNULL, '', printf(', %.2f%% late', 100 * late_ratio))
       || iif(mean_delay_ms IS NULL, '', printf('; delay %.1f ms on average', mean_delay_ms))
FROM s, (SELECT sum(sent) AS sent, sum(delivered) AS delivered, sum(dropped) AS dropped, sum(pending) AS pending
         FROM flows WHERE run = :run AND kind = 'packets') WHERE sent > 0
UNION ALL
SELECT * FROM (
  SELECT printf('    %-12s %,d of %,d delivered, %.2f%% lost', direction, sum(delivered), sum(sent), 100.0 * sum(dropped) / sum(sent))
         || iif(sum(delivered + overdue) FILTER (WHERE budgeted),
                printf(', %.2f%% late', 100.0 * sum(late) / sum(delivered + overdue) FILTER (WHERE budgeted)), '')
         || iif(sum(delivered), printf('; delay %.1f ms on average', sum(mean_delay_ms * delivered) / sum(delivered)), '')
  FROM packet_flows WHERE run = :run AND sent > 0
    AND EXISTS (SELECT * FROM packet_flows WHERE run = :run AND sent > 0 AND direction = 'uplink')
  GROUP BY direction ORDER BY direction)
UNION ALL
SELECT printf('  video          %,d of %,d frames late (%.2f%%); %.0f%% of its UEs satisfied', late, frames,
              100.0 * late / frames, 100 * satisfied_ratio)
       || iif(poses, printf('; %.2f%% of pose updates late', 100.0 * late_poses / poses), '')
FROM s, (SELECT sum(frames) AS frames, sum(late_frames) AS late, sum(poses) AS poses, sum(late_poses) AS late_poses
         FROM flows WHERE run = :run) WHERE frames > 0
UNION ALL
SELECT printf('  calls          MOS %.2f on average, %.2f at worst', avg(mos), min(mos))
FROM flows WHERE run = :run HAVING count(mos)
UNION ALL
SELECT printf('  ping           %,d of %,d answered', sum(round_trips), sum(sent))
       || iif(sum(round_trips), printf('; round trip %.1f ms on average', sum(mean_rtt_ms * round_trips) / sum(round_trips)), '')
FROM flows WHERE run = :run AND round_trips NOTNULL HAVING sum(sent) > 0
UNION ALL
SELECT printf('  tcp            goodput %.2f Mbit/s', avg(goodput_mbps))
       || iif(count(mean_rtt_ms), printf(' and round trip %.1f ms', avg(mean_rtt_ms)), '')
       || printf(' on average; retransmissions %,d', sum(retransmissions))
FROM flows WHERE run = :run AND retransmissions NOTNULL HAVING count(*)
UNION ALL
-- Without a queue, a round trip is the core and the processing each way, a scheduling request, and about 10 ms
-- for the grant and the slots. The queue is the flow's own if most of the round trip lies in the data's direction,
-- and by Little's law it has more than the initial window of ten 12 kbit packets on the way.
SELECT * FROM (
  SELECT printf('  queue          %,d TCP %s mostly in %s own queue; a lower %s.queue_packets shortens the round trip',
                count(*), iif(count(*) = 1, 'flow waits', 'flows wait'), iif(count(*) = 1, 'its', 'their'), direction)
  FROM flows, (SELECT 10 + total(value * iif(name = 'uplink.sr_period_ms', 1, 2)) AS least_ms FROM parameters
               WHERE run = :run AND instance = 1
                 AND name IN ('downlink.core_ms', 'downlink.processing_ms', 'uplink.processing_ms', 'uplink.sr_period_ms'))
  WHERE run = :run AND retransmissions NOTNULL AND mean_rtt_ms > 3 * least_ms
    AND mean_delay_ms > 2 * mean_rtt_ms / 3 AND throughput_mbps * mean_delay_ms > 10 * 12
  GROUP BY direction ORDER BY direction)
UNION ALL
SELECT printf('  files          %,d of %,d finished', count(finish_ms), count(*))
       || iif(count(finish_ms), printf(', in %.1f ms on average', avg(duration_ms) FILTER (WHERE finish_ms NOTNULL)), '')
FROM files JOIN runs USING (run) WHERE run = :run AND start_ms >= warmup_s * 1000 HAVING count(*)
UNION ALL
-- A few packets in flight, a full buffer that wavers, or TCP's window are no growth.
SELECT printf('  backlog        still growing at the end in %,d %s, with %.2f%% of %s %s undelivered', count(*),
              iif(count(*) = 1, 'flow', 'flows'), 100.0 * sum(pending) / sum(sent), iif(count(*) = 1, 'its', 'their'),
              iif(min(kind = 'packets'), 'packets', 'data'))
FROM flows WHERE run = :run AND backlog_growth > max(2, 0.02 * pending) AND pending > 0.01 * sent
  AND retransmissions ISNULL HAVING count(*)
UNION ALL
SELECT printf('  fluids         %.2f Mbit/s delivered to each on average', avg(throughput_mbps))
       || iif(sum(sent) FILTER (WHERE kind = 'fluid'),
              printf('; %.2f%% of the steady ones lost', 100.0 * sum(dropped) / sum(sent) FILTER (WHERE kind = 'fluid')), '')
FROM flows WHERE run = :run AND kind <> 'packets' HAVING sum(sent) > 0
