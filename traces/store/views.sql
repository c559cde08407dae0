-- Each indicator is defined here once, over the tables that every trace level writes.

DROP VIEW IF EXISTS attempts;
CREATE VIEW attempts AS
-- The rows of `handovers` that count: those decided, or for a candidate chosen, after the warm-up.
SELECT h.* FROM handovers h JOIN runs r USING (run)
WHERE coalesce(h.trigger_ms, h.decision_ms) >= r.warmup_s * 1000;

DROP VIEW IF EXISTS losses;
CREATE VIEW losses AS
-- The rows of `failures` that count: those after the warm-up.
SELECT f.* FROM failures f JOIN runs r USING (run) WHERE f.t_ms >= r.warmup_s * 1000;

DROP VIEW IF EXISTS secondary_attempts;
CREATE VIEW secondary_attempts AS
-- The rows of `secondary_changes` that count: those after the warm-up, by the time of the failure,
-- the candidate's choice or the decision. The cells that a UE starts with are left out, and so are
-- the SCells that only go and come with the primary cell of their group.
SELECT c.* FROM secondary_changes c JOIN runs r USING (run)
WHERE iif(kind IN ('scg_failure', 'mcg_recovery'), report_ms, coalesce(trigger_ms, decision_ms)) >= r.warmup_s * 1000
  AND event IS NOT 'attach'
  AND NOT (kind GLOB 'scell_*' AND event IN ('handover', 'link_failure', 'scg_change', 'scg_release', 'scg_failure'));

DROP VIEW IF EXISTS stays;
CREATE VIEW stays AS
-- Time in a cell, from one successful handover to the next. A failure voids the stay. Its position is
-- that of the handover that ends it.
SELECT run, ue, source AS cell, previous, target AS next,
       complete_ms - stay_ms AS start_ms, complete_ms AS end_ms, stay_ms, x_m, y_m, z_m
FROM attempts WHERE stay_ms IS NOT NULL;

DROP VIEW IF EXISTS ping_pongs;
CREATE VIEW ping_pongs AS
-- Handovers back to the cell before, after a stay of under `simulation.ping_pong_ms` (TR 36.839).
-- In format 1 that was always 1 s.
SELECT run, ue, cell AS source, next AS target, start_ms, end_ms, stay_ms, x_m, y_m, z_m
FROM stays JOIN runs USING (run) WHERE next = previous AND stay_ms < coalesce(ping_pong_ms, 1000);

DROP VIEW IF EXISTS interruptions;
CREATE VIEW interruptions AS
-- Each time without a cell: handovers that succeeded, and failures until their recovery. Service
-- stopped on `source` and resumed on `target`. `no_data_ms` adds the time before, as while T310
-- ran, in which the link could carry nothing. A DAPS fall-back interrupts nothing, and has no row.
SELECT run, ue, 'handover' AS cause, source, target,
       execute_ms AS start_ms, complete_ms AS end_ms, interruption_ms, no_data_ms
FROM attempts WHERE outcome = 'success' AND event <> 'recovery'
UNION ALL
SELECT run, ue, cause, source, recovered_cell, lost_ms, recovered_ms, round(recovered_ms - lost_ms, 6), no_data_ms
FROM losses WHERE cause <> 't304' OR recovered_ms IS NOT lost_ms;

DROP VIEW IF EXISTS impacts;
CREATE VIEW impacts AS
-- What each handover cost the UE's applications. `kind` is the handover's, or `failure` for a row of
-- `losses`. `stall_ms` is the longest of the `stalls` of its flows other than video. `frames` are those
-- sent from 100 ms before data stopped until 200 ms after service resumed, unless they belong to the
-- next row. A run with `--trace summary` has no frames.
WITH marks AS (
  SELECT run, ue, execute_ms AS start_ms, source, target, kind, interruption_ms, NULL AS stall_ms, NULL AS late,
         min(execute_ms, coalesce(complete_ms - no_data_ms, execute_ms)) - 100 AS t_ms, complete_ms + 200 AS until_ms
  FROM attempts WHERE outcome = 'success' AND event <> 'recovery'
  UNION ALL
  SELECT run, ue, lost_ms, source, recovered_cell, 'failure', round(recovered_ms - lost_ms, 6), NULL, NULL,
         min(lost_ms, coalesce(recovered_ms - no_data_ms, lost_ms)) - 100, coalesce(recovered_ms + 200, 1e18)
  FROM losses
  UNION ALL
  SELECT s.run, s.ue, coalesce(h.execute_ms, f.lost_ms), NULL, NULL, NULL, NULL, stall_ms, NULL, NULL, NULL
  FROM stalls s JOIN flows USING (run, ue, flow) LEFT JOIN handovers h USING (run, ue, attempt)
    LEFT JOIN failures f ON (f.run, f.t_ms, f.ue) = (s.run, s.failure, s.ue)
  WHERE flows.frames ISNULL
  UNION ALL
  SELECT run, ue, NULL, NULL, NULL, NULL, NULL, NULL, late, sent_ms, NULL FROM frames),
placed AS (
  SELECT *, coalesce(start_ms, iif(t_ms < max(until_ms) OVER w, max(iif(kind ISNULL, NULL, start_ms)) OVER w, NULL)) AS row_ms
  FROM marks WINDOW w AS (PARTITION BY run, ue ORDER BY t_ms))
-- With GROUP BY in place of this window, a query of one run would read them all.
SELECT * FROM (
  SELECT run, ue, start_ms, source, target, kind, interruption_ms, max(stall_ms) OVER w AS stall_ms,
         nullif(count(late) OVER w, 0) AS frames, sum(late) OVER w AS late_frames
  FROM placed WHERE row_ms NOTNULL WINDOW w AS (PARTITION BY run, ue, row_ms))
WHERE kind NOTNULL ORDER BY run, start_ms, ue;

DROP VIEW IF EXISTS cell_pairs;
CREATE VIEW cell_pairs AS
-- Attempts by source and target, and the faults that are charged to that pair (TS 38.300, 15.5.2).
-- `too_late` goes to the cell that failed and the one that the UE then tried; `too_early` and
-- `wrong_cell` to the handover that failed or was recent; a ping-pong to the first of its two
-- handovers. `mean_interruption_ms` and `mean_no_data_ms` include failed handovers.
-- In TS 28.552 the three classes are HO.IntraSys.TooLate, HO.IntraSys.TooEarly and HO.IntraSys.ToWrongCell.
SELECT run, source, target, count(outcome) AS attempts, count(*) FILTER (WHERE outcome = 'success') AS handovers,
       count(*) FILTER (WHERE outcome = 'failed') AS handover_failures,
       count(*) FILTER (WHERE outcome = 'rejected') AS rejections,
       count(*) FILTER (WHERE fault = 'too_late') AS too_late,
       count(*) FILTER (WHERE fault = 'ping_pong') AS ping_pongs, avg(interruption_ms) AS mean_interruption_ms,
       count(*) FILTER (WHERE fault = 'too_early') AS too_early,
       count(*) FILTER (WHERE fault = 'wrong_cell') AS wrong_cell,
       avg(interruption_ms) FILTER (WHERE outcome = 'success') AS success_interruption_ms,
       avg(no_data_ms) AS mean_no_data_ms
FROM (SELECT run, source, target, outcome, NULL AS fault, interruption_ms, no_data_ms FROM attempts
      UNION ALL SELECT run, target, source, NULL, 'ping_pong', NULL, NULL FROM ping_pongs
      -- Format 1 has no `tried_cell` or `blamed_source`: its classes go by the recovery.
      UNION ALL SELECT run, cell, coalesce(tried_cell, recovered_cell), NULL, class, NULL, NULL
                FROM losses WHERE class = 'too_late'
      UNION ALL SELECT run, source, cell, NULL, class, NULL, NULL FROM (
        SELECT f.run, cell, class, max(complete_ms),
               coalesce(blamed_source, iif(class = 'too_early', recovered_cell, nullif(f.source, cell)), h.source) AS source
        FROM losses f LEFT JOIN handovers h ON blamed_source ISNULL AND (h.run, h.ue) = (f.run, f.ue) AND complete_ms <= t_ms
        WHERE class IN ('too_early', 'wrong_cell') GROUP BY f.run, f.ue, t_ms, f.cause))
GROUP BY run, source, target;

DROP VIEW IF EXISTS packet_flows;
CREATE VIEW packet_flows AS
-- The rows of `flows` that have packets. `budgeted` is 1 if they can be late. In format 1 that
-- is told by the traffic model: whether any use of it in the run had a budget.
SELECT *, iif(kind NOTNULL, budget_ms NOTNULL, late > 0 OR (run, 'traffic.' || traffic || '.budget_ms') IN (
         SELECT run, name FROM parameters WHERE name GLOB 'traffic.*.budget_ms' AND value NOTNULL)) AS budgeted
FROM flows
WHERE coalesce(kind = 'packets', mean_delay_ms NOTNULL OR delivered = 0 AND traffic NOT IN ('fluid', 'full_buffer'));

DROP VIEW IF EXISTS summary;
CREATE VIEW summary AS
-- A row for each run. `handovers` counts successes, `link_failures` radio link failures, and
-- `failures` those and T304's expiries. `mean_interruption_ms` is over the handovers that left their
-- source, failed ones included; the `success_` and `failure_` times are the means of `interruptions`.
-- `loss_ratio` is over the flows that have packets, or in a run without any over the steady fluids,
-- and `late_ratio` over those that have a budget. Rates and ratios of time
-- weigh each UE by its time in the run. `success_ratio` is over the attempts that had an outcome,
-- and `mean_latency_ms` runs from the decision, or a candidate's choice, to a success.
-- `satisfied_ratio` is the share of the UEs with video whose every such flow is `satisfied`, and
-- `mean_mos` is over the calls, and `mean_candidates` is how many places are kept for a UE.
-- `tcp_goodput_mbps` is the mean of the TCP flows. `mean_file_ms` is over the files that began after
-- the warm-up, and counts an unfinished one until its UE's run ended. `mean_stall_ms` is over the
-- `stalls` of handovers and link failures that ended after the warm-up, and `mean_scg_stall_ms` over
-- those of secondary changes. The counts from `scg_additions` on are the successes in
-- `secondary_attempts`, but for `scg_failures`. `mean_scg_execution_ms` is over the SCG's additions
-- and changes, and `scg_ratio` is the share of the time with a PSCell.
SELECT *,
  (SELECT avg(outcome = 'success') FROM attempts
   WHERE run = s.run AND outcome IN ('success', 'failed', 'rejected')) AS success_ratio,
  1.0 * ping_pongs / handovers AS ping_pong_ratio,
  60 * handovers / ue_seconds AS handovers_per_ue_min,
  3600 * failures / ue_seconds AS failures_per_ue_hour,
  (SELECT sum(no_data_ms) / sum(present_ms) FROM ues WHERE run = s.run) AS no_data_ratio,
  -- Through `interruptions`, a union, each of these would read every run.
  (SELECT avg(interruption_ms) FROM attempts
   WHERE run = s.run AND outcome = 'success' AND event <> 'recovery') AS success_interruption_ms,
  (SELECT avg(no_data_ms) FROM attempts
   WHERE run = s.run AND outcome = 'success' AND event <> 'recovery') AS success_no_data_ms,
  (SELECT avg(round(recovered_ms - lost_ms, 6)) FROM losses
   WHERE run = s.run AND (cause <> 't304' OR recovered_ms IS NOT lost_ms)) AS failure_interruption_ms,
  (SELECT avg(no_data_ms) FROM losses
   WHERE run = s.run AND (cause <> 't304' OR recovered_ms IS NOT lost_ms)) AS failure_no_data_ms,
  (SELECT total(late_frames) / sum(frames) FROM flows WHERE run = s.run) AS late_frame_ratio,
  (SELECT avg(satisfied) FROM (SELECT min(satisfied) AS satisfied FROM flows WHERE run = s.run GROUP BY ue)) AS satisfied_ratio,
  (SELECT avg(mos) FROM flows WHERE run = s.run) AS mean_mos,
  (SELECT avg(goodput_mbps) FROM flows WHERE run = s.run AND retransmissions NOTNULL) AS tcp_goodput_mbps,
  (SELECT avg(duration_ms) FROM files JOIN runs USING (run)
   WHERE run = s.run AND start_ms >= warmup_s * 1000) AS mean_file_ms,
  (SELECT avg(stall_ms) FROM stalls JOIN runs USING (run) LEFT JOIN secondary_changes c USING (run, ue, attempt)
   WHERE run = s.run AND to_ms >= warmup_s * 1000 AND c.kind ISNULL) AS mean_stall_ms,
  (SELECT sum(candidate_ms) / sum(present_ms) FROM ues WHERE run = s.run) AS mean_candidates,
  (SELECT count(*) FROM secondary_attempts WHERE run = s.run AND kind = 'scg_add' AND outcome = 'success') AS scg_additions,
  (SELECT count(*) FROM secondary_attempts WHERE run = s.run AND kind = 'scg_change' AND outcome = 'success') AS scg_changes,
  (SELECT count(*) FROM secondary_attempts WHERE run = s.run AND kind = 'scg_release' AND outcome = 'success') AS scg_releases,
  (SELECT count(*) FROM secondary_attempts WHERE run = s.run AND kind = 'scg_failure') AS scg_failures,
  (SELECT count(*) FROM secondary_attempts WHERE run = s.run AND kind = 'mcg_recovery' AND outcome = 'success') AS mcg_recoveries,
  (SELECT count(*) FROM secondary_attempts WHERE run = s.run AND kind = 'scell_add' AND outcome = 'success') AS scell_additions,
  (SELECT count(*) FROM secondary_attempts WHERE run = s.run AND kind = 'scell_change' AND outcome = 'success') AS scell_changes,
  (SELECT count(*) FROM secondary_attempts WHERE run = s.run AND kind = 'scell_release' AND outcome = 'success') AS scell_releases,
  (SELECT avg(execution_ms) FROM secondary_attempts WHERE run = s.run AND kind IN ('scg_add', 'scg_change')) AS mean_scg_execution_ms,
  (SELECT avg(stall_ms) FROM stalls JOIN runs USING (run) JOIN secondary_changes USING (run, ue, attempt)
   WHERE run = s.run AND to_ms >= warmup_s * 1000) AS mean_scg_stall_ms,
  (SELECT total(scg_ms) / sum(present_ms) FROM ues WHERE run = s.run) AS scg_ratio
FROM (SELECT r.run, r.scenario, r.policy, r.overrides, r.seed, r.status, r.duration_s,
  (SELECT count(*) FROM ues WHERE run = r.run) AS ues,
  (SELECT count(*) FROM attempts WHERE run = r.run) AS attempts,
  (SELECT count(*) FROM attempts WHERE run = r.run AND outcome = 'success') AS handovers,
  (SELECT count(*) FROM attempts WHERE run = r.run AND outcome = 'failed') AS handover_failures,
  (SELECT count(*) FROM attempts WHERE run = r.run AND outcome = 'rejected') AS rejections,
  (SELECT count(*) FROM losses WHERE run = r.run AND cause <> 't304') AS link_failures,
  (SELECT count(*) FROM losses WHERE run = r.run) AS failures,
  (SELECT count(*) FROM ping_pongs WHERE run = r.run) AS ping_pongs,
  (SELECT avg(interruption_ms) FROM attempts WHERE run = r.run) AS mean_interruption_ms,
  (SELECT max(interruption_ms) FROM attempts WHERE run = r.run) AS max_interruption_ms,
  (SELECT avg(stay_ms) FROM stays WHERE run = r.run) AS mean_stay_ms,
  (SELECT sum(sent) FROM flows WHERE run = r.run) AS sent,
  (SELECT sum(delivered) FROM flows WHERE run = r.run) AS delivered,
  coalesce((SELECT total(dropped) / sum(sent) FROM packet_flows WHERE run = r.run),
           (SELECT total(dropped) / sum(sent) FROM flows WHERE run = r.run AND coalesce(kind, traffic) = 'fluid')) AS loss_ratio,
  (SELECT sum(mean_delay_ms * delivered) / sum(delivered) FROM flows
   WHERE run = r.run AND mean_delay_ms IS NOT NULL) AS mean_delay_ms,
  (SELECT total(late) / sum(delivered + coalesce(overdue, 0)) FROM packet_flows WHERE run = r.run AND budgeted) AS late_ratio,
  (SELECT sum(mean_rate_mbps * present_ms) / sum(present_ms) FROM ues WHERE run = r.run) AS mean_rate_mbps,
  (SELECT sum(mean_sinr_db * connected_ms) / sum(connected_ms) FROM ues
   WHERE run = r.run AND mean_sinr_db IS NOT NULL) AS mean_sinr_db,
  (SELECT sum(outage_ms) / sum(present_ms) FROM ues WHERE run = r.run) AS outage_ratio,
  (SELECT sum(gap_ms) / sum(present_ms) FROM ues WHERE run = r.run) AS gap_ratio,
  (SELECT sum(present_ms) / 1000 FROM ues WHERE run = r.run) AS ue_seconds,
  (SELECT avg(complete_ms - coalesce(trigger_ms, decision_ms)) FROM attempts
   WHERE run = r.run) AS mean_latency_ms,
  (SELECT sum(dropped_bits) / sum(dropped_bits + delivered_bits) FROM vicinities
   WHERE run = r.run) AS vicinity_loss_ratio,
  (SELECT sum(mean_rate_mbps * span_ms) / sum(span_ms) FROM vicinities
   WHERE run = r.run) AS vicinity_rate_mbps
FROM runs r) s ORDER BY run;

DROP VIEW IF EXISTS tr36839;
CREATE VIEW tr36839 AS
-- A row for each run, by TR 36.839's accounting, which is harsher than RRC. A handover fails in
-- state 2 if the link fails while the reference A3 condition holds (`link_failure.reference_a3_db`)
-- or a handover is under way, or T310 is running when its command arrives;
-- in LTM that is the cell switch command, and a conditional handover needs none by then, so there
-- only the former counts. It fails in state 3 if its access fails, or the target is below Qout at
-- completion. Each failure counts once, and voids the stays on both sides. A short stay is under
-- `simulation.ping_pong_ms`, and a ping-pong is one that ends in a return.
-- A run in ns-3, which tells no state, has no row.
WITH limits AS (
  SELECT run, total(value) FILTER (WHERE name = 'link_failure.qout_db') AS qout_db,
         total(coalesce(value, 200)) FILTER (WHERE name <> 'link_failure.qout_db') AS detection_ms,
         (SELECT coalesce(ping_pong_ms, 1000) FROM runs WHERE run = p.run) AS short_ms
  FROM parameters p
  WHERE name IN ('link_failure.qout_db', 'link_failure.t310_ms', 'link_failure.out_window_ms')
  GROUP BY run),
-- The next three are of the one run `l`, so that asking for a run reads no other.
judged AS NOT MATERIALIZED (
  SELECT *, CASE WHEN event = 'recovery' THEN 'recovery'
                 WHEN t310_running AND kind <> 'conditional' THEN 'state2'
                 WHEN cause = 't304' OR cause = 'rlc' AND execute_ms NOTNULL OR target_sinr_db < l.qout_db THEN 'state3'
                 ELSE outcome END AS verdict
  FROM attempts WHERE run = l.run),
-- A stay that a failure began does not count. Windows are slow, so this sees only the rows that matter.
short AS NOT MATERIALIZED (
  SELECT back FROM (
    SELECT verdict, target = previous AS back, complete_ms - stay_ms AS start_ms,
           lag(iif(verdict = 'success', NULL, complete_ms)) OVER (PARTITION BY ue ORDER BY complete_ms) AS failed_ms
    FROM judged WHERE outcome = 'success' AND (stay_ms < l.short_ms OR verdict <> 'success'))
  WHERE verdict = 'success' AND (failed_ms > start_ms - 1e-5) IS NOT TRUE),
-- The link failures that are not counted already, as a handover's in state 3.
lost AS NOT MATERIALIZED (
  SELECT state FROM (
    SELECT state, t_ms - max(entered_ms) OVER (PARTITION BY ue, cell ORDER BY t_ms) AS since_ms
    FROM (SELECT ue, cell, t_ms, state, NULL AS entered_ms FROM losses WHERE run = l.run AND state < 3
          UNION ALL
          SELECT ue, target, complete_ms, NULL, complete_ms FROM judged WHERE verdict = 'state3'))
  WHERE (since_ms <= l.detection_ms) IS NOT TRUE),
-- DISTINCT has each column worked out once, however many rates use it.
totals AS (
  SELECT DISTINCT run, (SELECT count(*) FROM judged WHERE verdict = 'success') AS successes,
         (SELECT count(*) FROM lost WHERE state = 1) AS state1_link_failures,
         (SELECT count(*) FROM lost WHERE state = 2) +
         (SELECT count(*) FROM judged WHERE verdict = 'state2') AS state2_failures,
         (SELECT count(*) FROM judged WHERE verdict = 'state3') AS state3_failures,
         (SELECT count(*) FROM short) AS short_stays, (SELECT count(*) FROM short WHERE back) AS ping_pongs,
         (SELECT sum(present_ms) / 1000 FROM ues WHERE run = l.run) AS ue_seconds
  FROM limits l)
SELECT *, 1.0 * failures / (failures + successes) AS failure_rate,
       1.0 * ping_pongs / successes AS ping_pong_rate,
       1.0 * short_stays / successes AS short_stay_rate,
       successes / ue_seconds AS successes_per_ue_s, failures / ue_seconds AS failures_per_ue_s
FROM (SELECT run, successes, state1_link_failures, state2_failures, state3_failures,
             state2_failures + state3_failures AS failures, short_stays, ping_pongs, ue_seconds FROM totals);

DROP VIEW IF EXISTS searches;
CREATE VIEW searches AS
-- A row for each run of `gap_assisted`, `partially_blind` or `gap_oracle`: its attempts to find the
-- top layer, and what they found, missed and cost. `stranded_s` is time on a poor cell while the top
-- layer was usable. `auc` is among attempts; `opportunity_auc` adds the skipped, by the true channel.
SELECT run, policy, overrides, seed, m.attempts, m.failures, success_rate, missed, stranded_s,
       gap_ratio * ue_seconds AS gap_s, mean_rate_mbps, auc, opportunity_auc, trusted_share
FROM summary JOIN (
  SELECT run, max(value) FILTER (WHERE name = 'gap_attempts') AS attempts,
         max(value) FILTER (WHERE name = 'gap_failures') AS failures,
         max(value) FILTER (WHERE name = 'gap_success_rate') AS success_rate,
         max(value) FILTER (WHERE name = 'missed_opportunities') AS missed,
         max(value) FILTER (WHERE name = 'stranded_s') AS stranded_s,
         max(value) FILTER (WHERE name = 'attempt_auc') AS auc,
         max(value) FILTER (WHERE name = 'opportunity_auc') AS opportunity_auc,
         max(value) FILTER (WHERE name = 'trusted_share') AS trusted_share
  FROM metrics WHERE ue IS NULL GROUP BY run HAVING attempts IS NOT NULL) m USING (run)
ORDER BY run;

DROP VIEW IF EXISTS hindsight_shares;
CREATE VIEW hindsight_shares AS
-- A row for each complete run that has a complete run of `hindsight` in its `world`. `changes` are
-- its handovers and failures. With that many, no policy's mean rate exceeds `bound_mbps`: the least,
-- over those runs, of their rate, plus what they gave up for their other prices and for safe signalling
-- (the metric `hindsight_forgone_mbps`), plus their price for each change more than theirs. Where
-- `hindsight_share_exact` is 0, the run that gives the least was not exact, and this is an estimate.
WITH frontier AS MATERIALIZED (
  SELECT world, handovers + failures AS made,
         mean_rate_mbps + coalesce((SELECT value FROM metrics WHERE run = r.run AND name = 'hindsight_forgone_mbps'), 0) AS rate_mbps,
         (SELECT value FROM parameters WHERE run = r.run AND name = 'policy.hindsight.price_mbit') AS price_mbit,
         (SELECT value FROM metrics WHERE run = r.run AND name = 'hindsight_exact') AS exact
  FROM runs r JOIN summary USING (run) WHERE r.policy = 'hindsight' AND r.status = 'complete'),
own AS MATERIALIZED (
  SELECT run, world, mean_rate_mbps, handovers + failures AS changes, ue_seconds
  FROM runs r JOIN summary USING (run) WHERE r.status = 'complete' AND world IN (SELECT world FROM frontier)),
least AS MATERIALIZED (
  SELECT run, changes, mean_rate_mbps, price_mbit, exact,
         min(rate_mbps + price_mbit * 1.0 * (changes - made) / ue_seconds) AS bound_mbps
  FROM own JOIN frontier USING (world) GROUP BY run)
SELECT run, changes, bound_mbps, iif(bound_mbps > 0, mean_rate_mbps / bound_mbps, NULL) AS hindsight_share,
       price_mbit, CAST(exact AS INTEGER) AS hindsight_share_exact
FROM least;
