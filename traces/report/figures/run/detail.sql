-- The UEs and the time that the page holds in detail, and the link's thresholds.
SELECT :first_ue AS first_ue, :last_ue AS last_ue, :since_ms AS since_ms, :until_ms AS until_ms, :end_ms AS end_ms,
       :ue AS asked_ue, :from_ms AS asked_ms,
       max(value) FILTER (WHERE name = 'link_failure.qout_db') AS qout_db,
       max(value) FILTER (WHERE name = 'link_failure.qin_db') AS qin_db
FROM parameters WHERE run = :run;
