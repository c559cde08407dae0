-- TS 38.331, 5.3.7.3: after a failure, a UE that selects one of its candidates hands over to it.

-- B and C are prepared from 1 s, and never lead for long enough. A's link fails at 3.2 s.
local function prepared()
  setting {
    A = steps(-80, 2, -140), B = steps(-100, 1, -82), C = steps(-120, 1, -83),
    a3 = { offset_db = -5, hysteresis_db = 0 },
    handover = { kind = "ltm", execute_ttt_ms = 5000, t304_ms = 200 },
    duration_s = 3.7,
  }
end

story("LTM recovers from a link failure by random access", function()
  prepared()
  expect("SELECT recovered_ms - t_ms, recovered_cell, class FROM failures", "40|2|too_late")
  expect("SELECT kind, event, outcome FROM handovers", "ltm|recovery|success")
  expect("SELECT count(*) FROM events WHERE kind = 'preamble'", 1)
end)

story("It tries once, and then re-establishes without candidates", function()
  prepared()
  on("event", function(e) if e.kind == "candidate_selected" then B:off() end end)
  expect("SELECT target, event, outcome FROM handovers", "2|recovery|failed")
  expect("SELECT recovered_ms - t_ms, recovered_cell FROM failures", "450|3")
  expect("SELECT peer, detail FROM events WHERE kind = 'candidate_release'", "3|reestablish")
end)

story("It does not recover an ordinary handover", function()
  prepared()
  at(1.9, function() phone:handover(B) end)
  at(1.951, function() B:off() end)
  expect("SELECT cause, recovered_ms - t_ms, recovered_cell FROM failures", "t304|250|3")
end)

story("The switch command is lost with the source, but the UE has the target's configuration", function()
  setting { B = steps(-100, 1, -60), handover = { kind = "ltm", cell_switch_ms = 2000 } }
  expect("SELECT event, outcome FROM handovers", "a3|failed; recovery|success")
end)

story("A target stays a candidate after its T304 expires", { "conditional", "ltm" }, function(kind)
  setting { B = with(steps(-100, 1, -75), { max_ues = 1 }), handover = { kind = kind, t304_ms = 205, retry_ms = 1000 } }
  at(1.23, function() B:off() end)
  at(1.4, function() B:on() end)
  expect("SELECT event, outcome FROM handovers ORDER BY execute_ms", "a3|failed; recovery|success")
  expect("SELECT round(recovered_ms - t_ms), recovered_cell, class FROM failures", "40|2|access")
end)
