-- The flows of packets.
SELECT ue, flow, traffic, direction, budget_ms FROM packet_flows
WHERE run = :run AND ue BETWEEN :first_ue AND :last_ue ORDER BY ue, flow;
