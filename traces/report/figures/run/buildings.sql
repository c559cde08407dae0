-- The buildings.
-- Level: events
SELECT outline FROM buildings WHERE run = :run;
SELECT printf('Thinned to the %,d of %,d buildings that are nearest to the middle of the cells.', :rows, total)
FROM buildings WHERE run = :run AND total > :rows LIMIT 1;
