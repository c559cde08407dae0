-- For a minute, blockages of 30 dB hit A and B at random, for up to a second each.
local function blocked(dbm)
  local list, t_s = { dbm }, 0

  while t_s < 56 do
    local from_s = t_s + 2 * math.random()

    t_s = from_s + math.random()
    table.move({ from_s, dbm - 30, t_s, dbm }, 1, 4, #list + 1, list)
  end
  return steps(table.unpack(list))
end

story("Each handover has one outcome, and the UE one state", KINDS, function(kind)
  setting {
    A = blocked(-80), B = blocked(-82), ue = { stop_s = 60 },
    a3 = { offset_db = -4, ttt_ms = 40 },
    handover = { kind = kind, t304_ms = 100 },
    link_failure = { lose_signalling = true, t310_ms = 200 },
    duration_s = 60,
  }
  holds "SELECT handovers + failures > 10 FROM summary"
  holds "SELECT sum(kind = 'decision') - sum(kind = 'candidate_release') = (SELECT count(*) FROM handovers) FROM events"

  -- At a tick, that instant's timers have yet to run.
  expect([[SELECT count(*) FROM samples WHERE (cell IS NULL) <> (
             SELECT count(*) FROM (
               SELECT execute_ms AS a, complete_ms AS b FROM handovers WHERE outcome <> 'failed' AND event <> 'recovery'
               UNION ALL SELECT lost_ms, recovered_ms FROM failures)
             WHERE t_ms > a AND t_ms <= coalesce(b, 60000))]], 0)
end)
