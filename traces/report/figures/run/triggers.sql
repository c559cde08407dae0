-- The thresholds for handovers.
-- Level: events
SELECT ue, t_ms, configuration, iif(serving <> 'pcell', NULL, event) AS event, quantity, unfiltered,
       serving_above, serving_below, neighbour_above, lead_above, cio_from_lte
FROM triggers WHERE run = :run AND coalesce(ue, :first_ue) BETWEEN :first_ue AND :last_ue AND t_ms <= :until_ms
  AND configuration < 9
ORDER BY rowid LIMIT 10000;
SELECT 'Thinned to the first 10,000 changes of threshold.' WHERE :rows = 10000;
