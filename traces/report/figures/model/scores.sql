-- Its scores and counts.
SELECT name, value FROM figures WHERE step IS NULL AND name NOT GLOB '*_confusion_*_as_*' ORDER BY rowid;
