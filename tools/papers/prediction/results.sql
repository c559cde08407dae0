-- One case under each predictor
SELECT format('%.0f', 100.0 * skipped / (skipped + 1)) AS "Skipped, %", format('%g', ttt_ms) AS "Time-to-trigger, ms",
       '`' || predictor || '`' AS Predictor, interval(error_db, 3) AS "RSRP error, dB", interval(f1, 3) AS "Event F1",
       interval(handovers, 0) AS Handovers, interval(failures, 1) AS Failures, interval(ping_pongs, 1) AS "Ping-pongs"
FROM scores GROUP BY skipped, ttt_ms, scores.predictor ORDER BY skipped, ttt_ms DESC, instr('hold linear trees tcn', scores.predictor)
