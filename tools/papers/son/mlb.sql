-- `mlb` beside A3
SELECT ':label' AS "Case", a3_setting AS "Setting of A3", interval(a3_p5, 2) AS "5th percentile, Mbit/s: A3", interval(p5_mbps, 2) AS "`mlb`",
       (SELECT text FROM ratios WHERE figure = 'p5') AS Ratio, (SELECT text FROM ratios WHERE figure = 'mean') AS "Ratio of mean rates",
       (SELECT text FROM ratios WHERE figure = 'handovers') AS "Ratio of handovers",
       interval(a3_failures, 1) AS "Failures: A3", interval(failures, 1) AS "`mlb`"
FROM pairs
