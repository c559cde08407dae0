-- `foresight` against A3, paired by seed. `stretches` are the lines between each two settings of `rate` that share a
-- filter and are next to each other in handovers; `rival_mbps` reads the better one at the handovers of `foresight`.
, stretches AS (
  SELECT seed, handovers, mean_rate_mbps, lead(handovers) OVER by_count AS next_handovers,
         lead(mean_rate_mbps) OVER by_count AS next_mbps
  FROM totals JOIN parameters USING (run) WHERE name = 'policy.rate.filter_ms' AND policy = 'rate'
  WINDOW by_count AS (PARTITION BY seed, value ORDER BY handovers)),
own AS (
  SELECT *, (SELECT max(s.mean_rate_mbps + (next_mbps - s.mean_rate_mbps) * (t.handovers - s.handovers) / (next_handovers - s.handovers))
             FROM stretches s WHERE s.seed = t.seed AND t.handovers BETWEEN s.handovers AND next_handovers) AS rival_mbps
  FROM totals t WHERE policy = 'foresight'),
pairs AS (
  SELECT (SELECT value FROM parameters WHERE run = o.run AND name = 'policy.foresight.price_mbit') AS price_mbit,
         100.0 * o.handovers / a3.handovers - 100 AS handovers_pct, 100 * o.mean_rate_mbps / a3.mean_rate_mbps - 100 AS rate_pct,
         100 * o.outage_ratio / a3.outage_ratio - 100 AS outage_pct, 100.0 * o.failures / a3.failures - 100 AS failures_pct,
         100 * h.hindsight_share AS share_pct, h.hindsight_share_exact AS exact, 100 * o.mean_rate_mbps / rival_mbps - 100 AS lead_pct
  FROM own o JOIN totals a3 USING (seed) JOIN hindsight_shares h ON h.run = o.run WHERE a3.policy = 'a3')
SELECT ':label' AS Profile, format('%g', price_mbit) AS "Price, Mbit", interval(handovers_pct, 1) AS "Handovers, %",
       interval(rate_pct, 1) AS "Rate, %", interval(outage_pct, 0) AS "Outage, %", interval(failures_pct, 0) AS "Failures, %",
       interval(share_pct, 1) || iif(min(exact), '', ' (est.)') AS "Share of hindsight, %",
       iif(count(lead_pct) > 1, interval(lead_pct, 1), NULL) AS "Rate over `rate`, %"
FROM pairs
