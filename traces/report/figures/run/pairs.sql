-- Handovers between each two cells, both ways together.
SELECT min(source, target) AS one, max(source, target) AS other, count(*) AS handovers
FROM attempts WHERE run = :run AND outcome = 'success' GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2 LIMIT 1000;
SELECT 'Thinned to the 1,000 busiest pairs of cells.' WHERE :rows = 1000;
