-- A row for each run, which every other table names in its first column.
CREATE TABLE IF NOT EXISTS runs (
  run INTEGER PRIMARY KEY AUTOINCREMENT, -- From 1, in the order in which runs began
  key TEXT NOT NULL,    -- A hash of the script, input files, parameters, seeds and version; random for `policy.remote`
  scenario TEXT,        -- The script's file name, without its folder
  script TEXT,          -- Its text
  policy TEXT,          -- The policy's name
  seed INTEGER,         -- Seed of all that varies between runs
  map_seed INTEGER,     -- Seed of the place
  version TEXT,         -- Of hosim
  duration_s REAL,      -- As asked for
  status TEXT NOT NULL, -- `running`, `complete`, `interrupted` or `failed`
  warmup_s REAL,        -- Time at the start that the views leave out
  level TEXT,           -- `summary`, `events`, `full` or `slots`
  overrides TEXT,       -- Each NAME=VALUE that the run read from the command line
  reached_s REAL,       -- The time at which it ended
  error TEXT,           -- Why it failed
  setting TEXT,         -- The same for runs that differ only in their seed
  world TEXT,           -- The same for runs that differ only in the policy, its parameters and its files
  ping_pong_ms REAL     -- A stay shorter than this can be a ping-pong
);
CREATE INDEX IF NOT EXISTS runs_by_key ON runs (key);
