-- Admission control: B has few places.

story("Of three UEs the third is rejected, keeps its traffic, and gets in once the first has left", KINDS,
  function(kind)
  setting {
    B = with(steps(-100, 1, -75), { max_ues = 2 }),
    ue = { stop_s = 2 }, handover = { kind = kind }, duration_s = 3, error_free = true,
  }
  ue { cell = A }
  ue { cell = A, traffic = traffic.cbr { bytes = 100, interval_ms = 10 } }

  expect("SELECT ue, report_ms, outcome, cause FROM handovers ORDER BY 2, 1",
    "1|1160|success|; 2|1160|success|; 3|1160|rejected|admission; 3|1640|rejected|admission; 3|2120|success|")
  expect("SELECT t_ms FROM events WHERE kind = 'handover_reject'", "1200; 1680")
  expect("SELECT count(*), sum(cell = 1), max(delivered_ms - sent_ms) FROM packets WHERE sent_ms < 2100", "210|210|5")
end)

local function early_candidate(duration_s)
  setting {
    B = with(steps(-100, 1, -82), { max_ues = 1 }),
    a3 = { offset_db = -6 }, handover = { kind = "conditional" }, duration_s = duration_s,
  }
end

story("A candidate holds its place, though it is not used", function()
  early_candidate(1.5)
  ue { cell = A }
  expect("SELECT ue, outcome FROM handovers", "2|rejected")
end)

story("A UE does not compete with its own candidate", function()
  early_candidate(5)
  at(2, function() phone:handover(B) end)
  expect("SELECT kind, complete_ms FROM handovers LIMIT 1", "basic|2090")
end)

story("Re-establishment passes over a cell that is full or promised", function()
  setting { B = with(steps(-90), { max_ues = 1 }), C = steps(-92), policy = policy.none {} }
  ue { cell = A }
  at(1, function() A:off() end)
  expect("SELECT recovered_cell FROM failures ORDER BY 1", "2; 3")
end)
