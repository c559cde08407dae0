-- The cells.
SELECT cell, iif(length(name) > 300, substr(name, 1, 150) || '…' || substr(name, -149), name) AS name,
       rat, carrier, freq_mhz, round(x_m, 1) AS x_m, round(y_m, 1) AS y_m,
       azimuth_deg, cio_db, carrier_offset_db
FROM cells WHERE run = :run
ORDER BY (SELECT count(*) FROM cells WHERE run = :run) > 5000
         AND cell NOT IN (SELECT target FROM handovers WHERE run = :run), cell
LIMIT 5000;
SELECT printf('Thinned to 5,000 of %,d cells, targets of handovers first.', count(*))
FROM cells WHERE run = :run HAVING count(*) > :rows;
