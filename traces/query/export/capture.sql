-- The packets of a flow as one end saw them, for `hosim export --pcap`.
-- This is a pattern for sqlite3_mprintf.
WITH asked (its_run, its_ue, its_flow, at_sender) AS (VALUES (%lld, %lld, %lld, %d)), tcp AS (
  SELECT *, kind IN ('syn', 'data') AS forward FROM asked, segments
  WHERE (run, ue, flow) = (its_run, its_ue, its_flow)
), echoed AS (
  -- The sender echoes the latest ACK that it has.
  SELECT *, iif(forward = at_sender, sent_ms, received_ms) AS t_ms,
         coalesce(echo_ms, max(iif(forward OR received_ms ISNULL, NULL, sent_ms))
                           OVER (ORDER BY iif(forward, sent_ms, received_ms), forward ROWS UNBOUNDED PRECEDING)) AS echoed_ms
  FROM tcp
)
SELECT t_ms, forward, forward = at_sender AS outgoing, packet, bytes, kind, seq, sent_ms, echoed_ms,
       (SELECT window_bytes FROM tcp WHERE NOT forward),
       sack1_from, sack1_to, sack2_from, sack2_to, sack3_from, sack3_to
FROM echoed WHERE t_ms NOTNULL
UNION ALL
SELECT iif(at_sender, sent_ms, delivered_ms), 1, at_sender, seq, bytes, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL
FROM asked, packets
WHERE (run, ue, flow) = (its_run, its_ue, its_flow) AND (at_sender OR delivered_ms NOTNULL) AND NOT EXISTS (SELECT * FROM tcp)
ORDER BY 1, 3, 4
