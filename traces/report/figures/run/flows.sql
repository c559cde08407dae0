-- The flows of packets.
-- Format 1 had only the downlink.
SELECT ue, flow, traffic, coalesce(direction, 'downlink') AS direction, budget_ms FROM packet_flows
WHERE run = :run AND ue BETWEEN :first_ue AND :last_ue ORDER BY ue, flow;
