-- What made the model.
SELECT 'policy' AS name, policy AS value FROM model
UNION ALL SELECT name, value FROM provenance;
