-- Table 6: a handover's interruption, and the wait from leaving a cell to the next packet
, published (policy, published_ms, published_packet_ms) AS (VALUES
  ('a3', 22, 30), ('qlearning', 26, 37), ('dqn', 34, 49), ('prqf', 31, 43)),
waits AS (
  SELECT policy, (SELECT avg(interruption_ms) FROM handovers h WHERE h.run = f.run) AS interruption_ms,
         (SELECT avg(first_packet_ms - left_ms) FROM transfers t WHERE t.run = f.run) AS packet_ms
  FROM flights f WHERE (world, speed_kmh) = ('Paper', 100))
SELECT '`' || policy || '`' AS Policy, interval(interruption_ms, 1) AS "Handover latency, ms", published_ms AS Published,
       interval(packet_ms, 1) AS "Packet interruption, ms", published_packet_ms AS Published
FROM waits JOIN published USING (policy) GROUP BY policy ORDER BY instr('a3 qlearning dqn prqf', waits.policy)
