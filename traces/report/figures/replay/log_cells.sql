-- The log's cells.
SELECT cell, coalesce(name, 'cell ' || cell) AS name FROM cells WHERE run = :logged_run;
