-- Each switch of a beam.
-- Level: events
SELECT ue, t_ms, cell, from_beam, to_beam, cause, round(gain_db, 1) AS gain_db FROM beam_switches
WHERE run = :run AND ue BETWEEN :first_ue AND :last_ue AND t_ms BETWEEN :since_ms AND :until_ms
ORDER BY rowid LIMIT 30000;
SELECT 'Thinned to the first 30,000 switches of beams.' WHERE :rows = 30000;
