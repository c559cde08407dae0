-- Each part's inputs. The importance is a feature's share of the gain of all splits.
SELECT part, name, importance FROM features ORDER BY rowid;
