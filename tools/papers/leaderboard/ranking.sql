-- The bound, the real methods by their mean place, and then the stand-ins.
, cells AS (
  SELECT *, iif(policy = 'a3', format('**%.*f ± %.*f**', digits, score, digits, score_ci),
                format('%+.*f ± %.*f', digits, over_a3, digits, over_a3_ci))
            || coalesce(' (' || place || ')', '') AS text
  FROM entries, (SELECT iif(:objective = 'rate', 2, 0) AS digits))
SELECT '`' || policy || '`' || iif(role = 'method', '', ' (' || role || ')') AS Policy,
       max(text) FILTER (WHERE board = 'uav') AS "UAV", max(text) FILTER (WHERE board = 'dense') AS "Dense",
       max(text) FILTER (WHERE board = 'tr36839') AS "TR 36.839", max(text) FILTER (WHERE board = 'train') AS "Train",
       max(text) FILTER (WHERE board = 'street_grid') AS "Street grid"
FROM cells GROUP BY policy ORDER BY role, avg(place), policy
