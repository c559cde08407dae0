-- Where the time went, for each flow's oldest packet on its way at :t and its slowest around then.

WITH near AS MATERIALIZED (
  SELECT p.*, delivered_ms - sent_ms AS delay_ms FROM asked CROSS JOIN packets p
  WHERE complete AND run = :run AND ue = :ue AND core_ms NOTNULL AND sent_ms <= :t + near_ms AND delivered_ms >= :t - near_ms
), present AS MATERIALIZED (
  SELECT max(delay_ms) AS most_ms, * FROM near WHERE :t BETWEEN sent_ms AND delivered_ms GROUP BY flow
), chosen AS (
  SELECT 1 AS rank, printf('on its way at %s', s(:t)) AS why, * FROM present
  UNION ALL
  SELECT 2, printf('the slowest within %s', (SELECT s(near_ms) FROM asked)), *
  FROM (SELECT max(delay_ms) AS most_ms, * FROM near GROUP BY flow) slowest
  WHERE most_ms > coalesce((SELECT most_ms FROM present WHERE flow = slowest.flow), -1) + 1e-6
), parts (place, text) AS (VALUES
  (1, 'in the core network'), (2, 'of processing'), (3, 'of interruption'), (4, 'waiting for a grant'),
  (5, 'in the queue and on the air'), (6, 'of HARQ retransmissions'), (7, 'of RLC retransmissions'), (8, 'of reordering')
), shares AS (
  SELECT flow, rank, place, text,
         CASE place WHEN 1 THEN core_ms WHEN 2 THEN processing_ms WHEN 3 THEN interruption_ms WHEN 4 THEN grant_ms
                    WHEN 5 THEN queue_ms WHEN 6 THEN harq_ms WHEN 7 THEN rlc_ms ELSE reordering_ms END AS part_ms
  FROM chosen, parts
)
SELECT iif(row_number() OVER (ORDER BY flow, rank) = 1, char(10), '')
       || printf('Flow %d (%s), packet %d, %s: sent at %s, it took %s', flow, direction, seq, why, s(sent_ms), ms(delay_ms))
       || iif(delay_ms > budget_ms, printf(', %s over its budget', ms(delay_ms - budget_ms)), '') || '.' || char(10) || '  '
       || (SELECT group_concat(ms(part_ms) || ' ' || text, ', ')
           FROM (SELECT * FROM shares WHERE (flow, rank) = (c.flow, c.rank) AND part_ms > 0 ORDER BY place))
FROM chosen c JOIN (SELECT flow, direction, budget_ms FROM flows WHERE run = :run AND ue = :ue) USING (flow)
WHERE delay_ms > 0 ORDER BY flow, rank;

SELECT 'With --trace full there would be the parts of each late packet''s delay.' FROM asked
WHERE NOT complete AND EXISTS (SELECT * FROM flows WHERE run = :run AND ue = :ue AND late);

SELECT 'This run was traced at the summary level. With --trace events there would be levels, triggers and each message.'
FROM asked WHERE NOT detailed
