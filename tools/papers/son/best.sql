-- The settings, for the caller to order by their means.
SELECT setting FROM (SELECT setting, avg(failures) AS failures, avg(p5_mbps) AS p5_mbps FROM figures GROUP BY setting)
