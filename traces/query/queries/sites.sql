-- Each site, with its position and its cells.
SELECT site, x_m, y_m, max(z_m) AS z_m, lat_lon(x_m, y_m, lat_deg, lon_deg) AS lat_lon,
       group_concat(cell) AS cells, group_concat(name) AS names
FROM cells LEFT JOIN origins USING (run) WHERE run = :run AND x_m NOTNULL
GROUP BY site ORDER BY site
