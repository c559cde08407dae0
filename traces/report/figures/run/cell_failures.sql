-- Failures by the cell in which they happened.
SELECT cell, count(*) AS failures FROM losses WHERE run = :run GROUP BY cell;
