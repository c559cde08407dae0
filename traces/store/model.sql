CREATE TABLE model (
  policy TEXT NOT NULL,  -- The policy that it is for
  checksum TEXT NOT NULL -- Of that and the other tables
);
CREATE TABLE parts (name TEXT NOT NULL, form TEXT NOT NULL, bytes BLOB NOT NULL);
-- In order. A part sees (value - offset) / scale.
CREATE TABLE features (part TEXT NOT NULL, name TEXT NOT NULL, offset REAL, scale REAL, importance REAL);
-- Scores, whose step is NULL, and the points of curves.
CREATE TABLE figures (name TEXT NOT NULL, step REAL, value REAL);
CREATE TABLE provenance (name TEXT NOT NULL, value TEXT NOT NULL);
