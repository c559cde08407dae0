-- Each change of the offset of a pair of cells.
SELECT t_ms, cell, neighbour, offset_db FROM offsets WHERE run = :run ORDER BY rowid LIMIT 10000;
SELECT printf('Thinned to the first 10,000 of %,d changes of offsets.', count(*)) FROM offsets WHERE run = :run HAVING count(*) > :rows;
