-- Table 5: the gate, on the fifth of its rows that it did not train on
, published (place, name, score, published) AS (VALUES
  (1, 'gate_accuracy', 'Accuracy', 0.823), (2, 'gate_precision', 'Precision', 0.824), (3, 'gate_recall', 'Recall', 0.781),
  (4, 'gate_f1', 'F1', 0.801), (5, 'gate_auc', 'ROC AUC', 0.86)),
scores AS (
  SELECT name, iif(world = 'Paper', value, NULL) AS paper, iif(world = 'Sound', value, NULL) AS sound
  FROM flights JOIN metrics USING (run) WHERE speed_kmh = 100)
SELECT score AS "Gate", published AS Published, interval(paper, 3) AS "Paper profile", interval(sound, 3) AS "Sound profile"
FROM published JOIN scores USING (name) GROUP BY place ORDER BY place
