-- The downlink packets that the attempt and the failure caught: those waiting when the UE left its cell,
-- and those sent until the path switch.

CREATE TEMP TABLE uplinks AS SELECT flow FROM flows WHERE run = :run AND ue = :ue AND direction = 'uplink' AND kind = 'packets';

CREATE TEMP TABLE discards AS SELECT value FROM settings WHERE name GLOB '*.discard_ms';

CREATE TEMP TABLE switches AS
SELECT t_ms FROM log l
WHERE kind IN ('reestablishment_complete', 'setup_complete') OR kind = 'path_switch_request'
  AND EXISTS (SELECT * FROM tries WHERE target = peer AND complete_ms <= l.t_ms
                AND complete_ms >= (SELECT max(execute_ms) FROM tries WHERE execute_ms < l.t_ms));

CREATE TEMP TABLE transfer AS
WITH own AS MATERIALIZED (
  SELECT *, lead(left_ms, 1, 9e999) OVER in_turn AS next_ms, lag(dropped, 1, 0) OVER in_turn AS dropped_before
  FROM transfers WHERE run = :run AND ue = :ue WINDOW in_turn AS (ORDER BY left_ms)
), spans AS (
  SELECT *, coalesce((SELECT max(t_ms) FROM switches WHERE t_ms <= left_ms), 0) AS from_ms,
         min(coalesce((SELECT min(t_ms) FROM switches WHERE t_ms > left_ms), next_ms), next_ms) AS to_ms
  FROM own WHERE left_ms IN (SELECT execute_ms FROM attempt UNION SELECT lost_ms FROM failure)
)
SELECT *, EXISTS (SELECT * FROM log WHERE kind = 'idle' AND t_ms BETWEEN left_ms AND to_ms) AS idled,
  -- `transfers` counts a packet that was kept and then dropped in both its columns.
  forwarded AND dropped AND (
    EXISTS (SELECT * FROM discards)
    OR iif(detailed, EXISTS (SELECT * FROM log WHERE kind IN ('idle', 'departure') AND t_ms BETWEEN left_ms AND to_ms),
           left_ms NOT IN (SELECT execute_ms FROM attempt WHERE outcome = 'success'))) AS overlap,
  0 AS pending, 0 AS waited
FROM spans, asked;

-- A drop has no time in `packets`. Those before the UE left are told by the queue's order and the reason.
CREATE TEMP TABLE caught AS
WITH own AS MATERIALIZED (
  SELECT p.* FROM asked CROSS JOIN packets p
  WHERE complete AND run = :run AND ue = :ue AND flow NOT IN uplinks AND sent_ms <= (SELECT max(to_ms) FROM transfer)
), served AS MATERIALIZED (
  SELECT left_ms, flow, max(seq) AS last, max(delivered_ms) AS last_ms FROM transfer, own WHERE delivered_ms <= left_ms GROUP BY left_ms, flow
)
SELECT left_ms, own.*, sent_ms = to_ms AS tied FROM transfer CROSS JOIN own LEFT JOIN served USING (left_ms, flow)
WHERE sent_ms <= to_ms AND seq > coalesce(last, 0) AND CASE fate
  WHEN 'delivered' THEN 1
  WHEN 'pending' THEN 1
  WHEN 'overflow' THEN sent_ms >= left_ms
  WHEN 'discard' THEN sent_ms + (SELECT value FROM settings WHERE name = 'downlink.core_ms')
                      + (SELECT coalesce(max(value), 0) FROM discards) > left_ms
  ELSE sent_ms >= from_ms OR last_ms > from_ms OR NOT dropped_before END;

-- One sent at the very instant of the switch may have come before it or after.
DELETE FROM caught WHERE tied AND left_ms IN (
  SELECT left_ms FROM transfer t
  WHERE (SELECT count(*) FROM caught WHERE left_ms = t.left_ms AND NOT tied) >= iif(overlap, max(forwarded, dropped), forwarded + dropped));

UPDATE transfer SET forwarded = 0, overlap = 0 WHERE idled;

UPDATE transfer SET (forwarded, pending, dropped, overlap) = (
  SELECT total(fate = 'delivered'), total(fate = 'pending'), total(fate NOT IN ('delivered', 'pending')), 0
  FROM caught WHERE left_ms = transfer.left_ms)
WHERE complete;

-- Unless the first packet had waited, the time until it came is the traffic's and not the handover's.
UPDATE transfer SET waited = forwarded > iif(overlap, dropped, 0) AND first_packet_ms NOTNULL;
