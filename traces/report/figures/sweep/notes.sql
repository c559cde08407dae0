-- Remarks on the runs.
SELECT text FROM notes JOIN runs USING (run) WHERE status = 'complete' GROUP BY text ORDER BY min(notes.rowid) LIMIT 50;
SELECT printf('Thinned to the first 50 of %,d notes.', count(DISTINCT text))
FROM notes JOIN runs USING (run) WHERE status = 'complete' AND :rows = 50 HAVING count(DISTINCT text) > 50;
