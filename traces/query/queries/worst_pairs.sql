-- The twenty cell pairs with the most failures charged to them, then failed handovers, rejections and ping-pongs.
SELECT source, target, attempts, handovers, handover_failures, too_late, rejections, ping_pongs,
       mean_interruption_ms, too_early, wrong_cell, success_interruption_ms, mean_no_data_ms
FROM cell_pairs WHERE run = :run
ORDER BY too_late + too_early + wrong_cell DESC, handover_failures DESC, rejections + ping_pongs DESC, attempts DESC, source, target
LIMIT 20
