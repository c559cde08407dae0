-- Remarks on the run.
SELECT text FROM notes WHERE run = :run LIMIT 20;
SELECT 'Thinned to the first 20 notes.' FROM notes WHERE run = :run LIMIT 1 OFFSET 20;
