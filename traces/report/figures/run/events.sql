-- Every message and timer.
-- Level: events
SELECT ue, t_ms, kind, cell, peer, detail, attempt FROM events
WHERE run = :run AND ue BETWEEN :first_ue AND :last_ue AND t_ms BETWEEN :since_ms AND :until_ms
ORDER BY rowid;
SELECT :thinned;
