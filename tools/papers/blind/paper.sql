-- Tables 12 to 14: published and measured counts; the learned ones are means over seeds
SELECT '`' || constants || '`' AS Constants, format('%g', t_ms) AS "T, ms", format('%g', users) AS Users,
  printf('%g/%g', avg(attempts), avg(failures)) AS "Attempts/failures",
  published_attempts || '/' || published_failures AS Published,
  printf('%.0f (%g to %g)', avg(paper_failures), min(paper_failures), max(paper_failures)) AS "Failures with trees, as the paper counts",
  published_learned AS Published, printf('%.0f', avg(true_failures)) AS "True failures",
  printf('%.0f', avg(true_positives)) AS TP, printf('%.0f', avg(false_positives)) AS FP,
  printf('%.0f', avg(false_negatives)) AS FN, printf('%.0f', avg(true_negatives)) AS TN,
  printf('%.0f', avg(yes_failures)) AS "Always yes"
FROM (
  SELECT column1 AS constants, column2 AS t_ms, column3 AS users, column4 AS published_attempts,
    column5 AS published_failures, column6 AS published_learned
  FROM (VALUES
    ('old', 40, 78, 1259, 58, 55), ('old', 40, 8, 135, 6, 6),
    ('old', 400, 78, 12601, 695, 450), ('old', 400, 8, 1254, 70, 13),
    ('old', 800, 78, 25070, 1378, 757), ('old', 800, 8, 2535, 132, 19),
    ('new', 40, 78, 1277, 38, 30), ('new', 40, 8, 135, 4, 5),
    ('new', 400, 78, 12731, 496, 347), ('new', 400, 8, 1268, 53, 18),
    ('new', 800, 78, 25318, 977, 450), ('new', 800, 8, 2564, 97, 67))
) JOIN (
  SELECT run, max(value) FILTER (WHERE name = 'constants') AS constants,
    max(value) FILTER (WHERE name = 't_ms') AS t_ms,
    max(value) FILTER (WHERE name = 'users') AS users
  FROM parameters GROUP BY run
) USING (constants, t_ms, users) JOIN (
  SELECT run, sum(value) FILTER (WHERE name = 'attempts') AS attempts,
    sum(value) FILTER (WHERE name = 'failures') AS failures,
    sum(value) FILTER (WHERE name = 'paper_failures') AS paper_failures,
    sum(value) FILTER (WHERE name = 'true_failures') AS true_failures,
    sum(value) FILTER (WHERE name = 'true_positives') AS true_positives,
    sum(value) FILTER (WHERE name = 'false_positives') AS false_positives,
    sum(value) FILTER (WHERE name = 'false_negatives') AS false_negatives,
    sum(value) FILTER (WHERE name = 'true_negatives') AS true_negatives,
    sum(value) FILTER (WHERE name = 'yes_failures') AS yes_failures
  FROM metrics GROUP BY run
) USING (run)
WHERE paper_failures IS NOT NULL
GROUP BY constants, t_ms, users
ORDER BY constants DESC, t_ms, users DESC
