-- `mro` beside A3
SELECT ':label' AS "Case", a3_setting AS "Setting of A3", interval(a3_failures, 1) AS "Failures: A3", interval(failures, 1) AS "`mro`",
       (SELECT text FROM ratios WHERE figure = 'failures') AS Ratio,
       interval(a3_ping_pongs, 0) AS "Ping-pongs: A3", interval(ping_pongs, 0) AS "`mro`"
FROM pairs
