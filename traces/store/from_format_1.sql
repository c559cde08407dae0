-- What format 1 did not store, where the rest tells it.
UPDATE triggers SET
  serving_above = iif(event = 'a1', entry_bar(event, threshold, hysteresis, 0), NULL),
  serving_below = iif(event IN ('a2', 'a5', 'b2'), entry_bar('a2', threshold, hysteresis, 0), NULL),
  neighbour_above = iif(event IN ('a4', 'a5', 'b1', 'b2'), entry_bar(event, coalesce(threshold2, threshold), hysteresis, 0), NULL),
  lead_above = iif(event = 'a3', entry_bar(event, offset_db, hysteresis, 0), NULL),
  cio_from_lte = counts_cio(event, true)
WHERE cio_from_lte ISNULL;
