-- The rows of each true class that were taken for each class.
SELECT matrix, CAST(classes AS INTEGER) AS truth,
       CAST(substr(classes, instr(classes, '_as_') + 4) AS INTEGER) AS prediction, value AS count
FROM (SELECT substr(name, 1, instr(name, '_confusion_') - 1) AS matrix,
             substr(name, instr(name, '_confusion_') + 11) AS classes, value
      FROM figures WHERE name GLOB '*_confusion_[0-9]_as_[0-9]' ORDER BY rowid);
