-- Sorts the runs of temp.chosen into settings, and finds the labels that tell those apart.

-- The seed may choose a run's files, so they are no part of `runs.setting`. Runs are set apart by
-- those of their files that a later run of the setting found changed.
CREATE TEMP TABLE outdated (run INTEGER PRIMARY KEY, hashes);
INSERT INTO outdated
SELECT run, group_concat(hash, '')
FROM (SELECT run, hash FROM (
        SELECT run, path, hash, first_value(hash) OVER (PARTITION BY setting, path ORDER BY run DESC) AS latest
        FROM inputs JOIN chosen USING (run) JOIN runs USING (run))
      WHERE hash <> latest ORDER BY run, path)
GROUP BY run;

-- Each seed of each setting, with its latest complete run or NULL. A run whose script failed has no
-- true `setting`, so it joins the runs that were asked for in the same words.
CREATE TEMP TABLE seeds AS
WITH loaded AS MATERIALIZED (
  SELECT setting, script, version, policy, overrides FROM runs
  WHERE run IN (SELECT max(run) FROM runs JOIN chosen USING (run) WHERE duration_s IS NOT NULL
                GROUP BY setting, overrides)),
placed AS (
  SELECT r.run, r.seed, r.status, tuning,
         coalesce(max(l.setting), r.setting) || coalesce(hashes, '') || iif(tuning, ' tuning', '') AS setting
  FROM runs r JOIN chosen USING (run) LEFT JOIN outdated USING (run)
  LEFT JOIN loaded l ON r.duration_s IS NULL AND l.overrides IS r.overrides AND l.script = r.script
                        AND l.version = r.version AND l.policy = coalesce(r.policy, l.policy)
  GROUP BY r.run)
SELECT setting, seed, tuning, max(run) FILTER (WHERE status = 'complete') AS run, max(run) AS latest
FROM placed GROUP BY setting, seed;

CREATE TEMP TABLE settings AS
SELECT setting, tuning, coalesce(min(run), min(latest)) AS first, coalesce(max(run), max(latest)) AS last
FROM seeds GROUP BY setting;

CREATE TEMP TABLE given AS
SELECT setting, name, min(value) AS value, min(o.run) AS run
FROM seeds JOIN overrides o ON o.run = latest GROUP BY setting, name;

-- A setting without an override shows the script's own value, `script` if that is no single value,
-- and NULL if it does not read the parameter. An alias, such as layout.hex.power_dbm, is never in
-- `parameters`, so there is no telling who reads it.
CREATE TEMP TABLE labels AS
WITH names AS MATERIALIZED (
  SELECT name, NOT EXISTS (SELECT * FROM parameters p WHERE p.run = g.run AND p.name = g.name) AS alias
  FROM (SELECT name, coalesce(min(run) FILTER (WHERE duration_s IS NOT NULL), 0) AS run
        FROM given JOIN runs USING (run) GROUP BY name) g),
heads AS MATERIALIZED (
  -- A plus sheds the type TEXT, which would turn every label into text.
  SELECT s.setting, +scenario AS scenario, +version AS version, +policy AS policy,
         min(run) OVER (PARTITION BY script) AS script
  FROM settings s JOIN runs ON run = first)
SELECT setting, 1 AS place, 'scenario' AS name, scenario AS value, 1 AS given FROM heads
UNION ALL
SELECT setting, 2, 'script', dense_rank() OVER (PARTITION BY scenario ORDER BY script), 1 FROM heads
UNION ALL
SELECT setting, 3, 'version', version, 1 FROM heads
UNION ALL
SELECT setting, 4, 'seed_set', iif(tuning, 'tuning', 'fresh'), 1 FROM settings
WHERE (SELECT max(tuning) FROM settings)
UNION ALL
SELECT setting, 6, 'policy', policy, 1 FROM heads
UNION ALL
SELECT setting, iif(name GLOB 'policy.*', 7, 5), name,
       coalesce(g.value, (SELECT CASE WHEN count(DISTINCT value) = 1 AND count(value) = count(*) THEN min(value)
                                      WHEN count(*) OR alias THEN 'script' END
                          FROM parameters p WHERE p.run IN (first, last) AND p.name = names.name)),
       g.value IS NOT NULL
FROM settings CROSS JOIN names LEFT JOIN given g USING (setting, name);
