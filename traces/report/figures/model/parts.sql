-- Its trees, tables and networks.
SELECT name, form, length(bytes) AS bytes FROM parts ORDER BY rowid;
