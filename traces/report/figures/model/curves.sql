-- The loss after each round or epoch, and the mean reward of each episode.
SELECT name, step, value FROM figures WHERE step IS NOT NULL AND name NOT GLOB '*_roc' ORDER BY rowid;
