-- Each scenario's size, and its price for a change of cell.
SELECT '`' || board || '`' AS Scenario, ues AS UEs, format('%.0f', avg(1.0 * ue_seconds / ues)) AS "Seconds scored",
       price_mbit AS "Mbit for a change"
FROM scored WHERE policy = 'a3' GROUP BY board ORDER BY min(run)
