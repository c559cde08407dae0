-- The points of each ROC curve, with the area under it.
SELECT substr(f.name, 1, length(f.name) - 4) AS part, step AS false_rate, value AS true_rate,
       (SELECT value FROM figures WHERE name = substr(f.name, 1, length(f.name) - 3) || 'auc') AS auc
FROM figures f WHERE step IS NOT NULL AND name GLOB '*_roc' ORDER BY rowid;
