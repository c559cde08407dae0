-- `entries` is a row for each scenario and policy: the objective's score, its difference from A3's paired by
-- seed, and its place among the real methods.
WITH boards (board, price_mbit) AS (VALUES :boards),
scored AS MATERIALIZED (
  SELECT s.*, board, price_mbit,
         iif(:objective = 'rate', mean_rate_mbps - 1.0 * price_mbit * (handovers + failures) / ue_seconds,
             60000 * no_data_ratio) AS score,
         CASE WHEN policy = 'hindsight' THEN 'bound' WHEN policy IN ('ismm', 'qml') THEN 'stand-in' ELSE 'method' END AS role
  FROM summary s JOIN boards ON '/' || scenario LIKE '%/' || board || '.lua'
  WHERE status = 'complete' AND seed <= :seeds),
means AS (
  SELECT s.board, s.policy, s.role, avg(s.score) AS score, ci95(s.score) AS score_ci,
         avg(s.score - a3.score) AS over_a3, ci95(s.score - a3.score) AS over_a3_ci,
         iif(:objective = 'rate', -1, 1) * avg(s.score) AS loss
  FROM scored s JOIN scored a3 ON (a3.board, a3.policy, a3.seed) = (s.board, 'a3', s.seed) GROUP BY 1, 2),
entries AS (
  SELECT *, iif(role = 'method', rank() OVER (PARTITION BY board, role ORDER BY loss), NULL) AS place FROM means)
