-- Handovers whose signalling goes through L2. UEs stand between two cells that do not interfere.
local function two_cells(duration_s)
  carrier { layers = 1 }
  simulation { duration_s = duration_s, policy = policy.none {} }
  return cell {}, cell { x_m = 200, channel = 1 }
end

-- 1 - (53 / 54)^9 is 0.155. Collisions come in pairs, so 3,000 tries have a standard error of 0.009.
story("Ten UEs collide only if they contend", { 0, 10 }, function(dedicated)
  local cells, phones = { two_cells(151) }, {}

  random_access { dedicated_preambles = dedicated }
  handover { preparation_ms = 10 }
  for i = 1, 10 do
    phones[i] = ue { x_m = 100, cell = cells[1] }
  end
  for round = 1, 300 do
    at(round / 2, function()
      for _, each in ipairs(phones) do
        each:handover(each:serving() == cells[1] and cells[2] or cells[1])
      end
    end)
  end
  holds("SELECT count(*) > 2950 AND abs(avg(outcome = 'collided') - %g) <= %g FROM preambles WHERE transmission = 1",
    dedicated == 0 and 1 - (53 / 54) ^ 9 or 0, dedicated == 0 and 4 * 0.009 or 0)
end)

story("A target that hears no preamble is given up at T304, not at the tenth", function()
  local a, b = two_cells(2)
  local one = ue { x_m = 100, cell = a }

  random_access { detection_db = 100 }
  at(0.1, function() one:handover(b) end)
  expect("SELECT round(t_ms - execute_ms, 3) FROM failures, handovers", 1000)
  holds "SELECT max(transmission) > 10 AND min(outcome = 'unheard') FROM preambles"
end)

local function each_ms(direction, mode)
  return traffic.cbr { interval_ms = 1, direction = direction, rlc = mode }
end

-- No block fails here. Forwarding adds 2 ms, and the uplink waits for a request's period and round trip.
story("DAPS does not interrupt", { "am", "um" }, function(mode)
  local a, b = two_cells(1)
  local one = ue { x_m = 100, cell = a, traffic = { each_ms("downlink", mode), each_ms("uplink", mode) } }

  handover { kind = "daps" }
  uplink { p0_dbm = -60 }
  at(0.3, function() one:handover(b) end)
  expect("SELECT outcome, interruption_ms FROM handovers", "success|0")
  expect("SELECT stall_ms <= 1 + 2 FROM stalls WHERE flow = 1", 1)
  expect("SELECT max_gap_ms <= 10 + 8, dropped FROM flows", "1|0; 1|0")
end)

-- The completion takes a slot and 3 ms of processing. Its buffer status report brings a grant 8 ms after
-- its slot began, so the data has the same slot and processing 8 ms later, and then 1 ms in the core network.
story("The uplink resumes without a scheduling request", { "basic", "rachless" }, function(kind)
  local a, b = two_cells(1)
  local one = ue { x_m = 100, cell = a, traffic = traffic.cbr { interval_ms = 5, direction = "uplink" } }

  handover { kind = kind }
  uplink { p0_dbm = -60, sr_period_ms = 40 }
  at(0.3, function() one:handover(b) end)
  expect([[SELECT DISTINCT delivered_ms - complete_ms FROM packets, handovers
           WHERE packets.cell = 2 AND sent_ms <= complete_ms - 4]], 8 + 1)
end)

story("A UE has its own kind of handover", function()
  local a, b = two_cells(1)

  for _, kind in ipairs { false, "rachless", "daps" } do
    local one = ue { x_m = 100, cell = a, handover_kind = kind or nil }

    at(0.3, function() one:handover(b) end)
  end
  expect([[SELECT kind, outcome, interruption_ms > 0, ue IN (SELECT ue FROM preambles) FROM handovers ORDER BY ue]],
    "basic|success|1|1; rachless|success|1|0; daps|success|0|1")
end)

-- A packet takes some 100 ms, so the switch always finds one half sent.
story("LTM keeps RLC within a site, so even UM loses nothing", { true, false }, function(same_site)
  carrier { layers = 1, resource_blocks = 6, rate = rate.mcs { mcs = 0 } }
  if same_site then
    layout.hex { sites = 1, azimuth_deg = 0 }
  else
    cell { y_m = -10, antenna = antenna.sector {}, azimuth_deg = 0 }
    cell { y_m = 10, antenna = antenna.sector {}, azimuth_deg = 120 }
  end
  ue {
    mobility = mobility.linear { x_m = 50, y_m = 255, vx_mps = 40, vy_mps = -50 },
    traffic = traffic.cbr { bytes = 2000, interval_ms = 90, rlc = "um" },
  }
  handover { kind = "ltm" }
  simulation { duration_s = 5, policy = policy.a3 { offset_db = 0, hysteresis_db = 0, ttt_ms = 0 } }
  expect("SELECT kind, outcome FROM handovers WHERE execute_ms", "ltm|success")
  expect("SELECT count(*) FROM packets WHERE fate = 'handover'", same_site and 0 or 1)
end)

-- Its cell never hears it, so the report stays in RLC until that is released.
story("A failure drops a queued report before the search for a cell begins", { false, true }, function(leaves)
  local a = two_cells(1)

  ue { x_m = 190, cell = a, power_dbm = -100, stop_s = leaves and 0.3 or nil }
  uplink { sr_max_transmissions = 40 }
  simulation { policy = policy.a3 { ttt_ms = 0, report_interval_ms = 5000 } }
  expect([[SELECT kind FROM events WHERE kind IN ('random_access_failure', 'report_lost', 't311_start',
           'reestablishment_request') ORDER BY rowid]],
    leaves and "" or "random_access_failure; report_lost; t311_start; reestablishment_request")
end)
