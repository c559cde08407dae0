-- `totals` is a row a run.
WITH totals AS MATERIALIZED (SELECT *, 100 * no_data_ratio AS no_data_pct FROM summary WHERE status = 'complete')
