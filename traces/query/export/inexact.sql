-- Why a run's `measurements` are not all that its UEs heard.
WITH settings AS MATERIALIZED (SELECT name, value FROM parameters WHERE run = :run)
SELECT 'each level is the mean of several samples; make measurement.sample_ms as long as period_ms'
WHERE (SELECT value FROM settings WHERE name = 'measurement.sample_ms')
    < (SELECT value FROM settings WHERE name = 'measurement.period_ms')
UNION ALL
SELECT 'the levels include the measurement error, which the radio link did not have'
WHERE EXISTS (SELECT * FROM settings WHERE name IN ('measurement.error_db', 'carrier.error_db') AND value > 0)
UNION ALL
SELECT 'not every cell has a level at every time; see measurement.tracked_cells, gaps and s_measure_dbm'
WHERE (SELECT count(raw_dbm) FROM measurements WHERE run = :run)
    < (SELECT count(*) FROM samples WHERE run = :run) * (SELECT count(*) FROM cells WHERE run = :run)
UNION ALL
SELECT 'a log has no uplink or combining gain; set handover.timing to budget, and receive_antennas to 1'
WHERE EXISTS (SELECT * FROM settings WHERE name = 'handover.timing' AND value = 'air')
UNION ALL
SELECT 'a log does not keep the channels or offsets of cells'
WHERE (SELECT count(DISTINCT channel) > 1 OR max(cio_db <> 0) FROM cells WHERE run = :run)
   OR EXISTS (SELECT * FROM offsets WHERE run = :run);
