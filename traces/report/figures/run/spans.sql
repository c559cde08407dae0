-- The time around each incident, from before its first step until after its last.
SELECT value ->> 0 AS ue, value ->> 1 AS t_ms, value ->> 2 AS from_ms, value ->> 3 AS to_ms FROM json_each(:spans);
