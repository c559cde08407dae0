-- Every signal goes at 1 s. The 200 ms window is all bad at 1.2 s, and T310 runs for 1 s.

local function fades_until(back_s)
  setting { A = steps(-80, 1, -140), B = steps(-140, back_s, -90), C = steps(-140), duration_s = 20 }
end

local function expect_one_failure(recovered_ms)
  expect("SELECT t_ms, cell, cause, recovered_ms, recovered_cell FROM failures", "2200|1|t310|%d|2", recovered_ms)
  expect("SELECT outage_ms FROM ues", recovered_ms - 1000)
  expect("SELECT cell, rsrp_dbm FROM samples WHERE t_ms = 20000", "2|-90")
  expect("SELECT count(*) FROM handovers", 0)

  -- No signal is NULL, and never zero.
  expect("SELECT cell, rsrp_dbm, sinr_db, rate_mbps FROM samples WHERE t_ms = 4000", "|||0")
  expect("SELECT max(rsrp_dbm) FROM samples", -80)
  expect("SELECT max(raw_dbm), max(filtered_dbm), min(raw_dbm) >= -140 FROM measurements", "-80|-80|1")
end

story("A hole is one failure, and a measured outage", function()
  fades_until(6)
  expect_one_failure(6000 + 250)
end)

story("So it is when the cells go off", function()
  setting { B = steps(-90), duration_s = 20 }
  at(1, function() A:off() B:off() C:off() end)
  at(6, function() B:on() end)
  expect_one_failure(6000 + 250)
end)

story("Once T311 has expired, the UE needs a new connection", function()
  fades_until(15)
  expect_one_failure(15000 + 350)
end)

story("A hole that outlasts the run is still recorded", function()
  setting { A = steps(-80, 1, -140), B = steps(-140), C = steps(-140) }
  expect("SELECT t_ms, class, recovered_ms FROM failures", "2200|coverage|")
  expect("SELECT outage_ms FROM ues", 4000)
end)
