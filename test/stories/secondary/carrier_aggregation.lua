-- Cells A, B and C are 1 to 3, and 4 and 5 are on a second carrier, twice as wide. With
-- `rate.shannon` capped, the two carry 40 and 80 Mbit/s.

local function aggregating(changes)
  local function band(bandwidth_mhz)
    return carrier { bandwidth_mhz = bandwidth_mhz, interference_db = -100,
      rate = rate.table { points = { { -10, 0 }, { 0, 4 } } } }
  end
  local low, high = band(10), band(20)

  for _, name in ipairs { "A", "B", "C" } do
    changes[name] = with(changes[name] or {}, { carrier = low })
  end
  changes.measurement = { gaps = false }
  setting(changes)
  cell(with(changes.first or steps(-90), { carrier = high }))
  cell(with(changes.second or steps(-130), { carrier = high }))
  carrier_aggregation(with({ carriers = { high } }, changes.aggregation or {}))
end

local CHANGES = "SELECT kind, event, source, target, complete_ms FROM secondary_changes"

-- Each takes the time-to-trigger, 10 ms for the command and 16 for RRC.
story("An SCell is added on A4, changed on A6 and released on A2, while the PCell serves on", function()
  aggregating { first = steps(-110, 1, -90, 3, -130), second = steps(-130, 2, -86, 3, -120),
    ue = { traffic = traffic.cbr { bytes = 100, interval_ms = 10 } } }
  expect(CHANGES, "scell_add|a4||4|1186; scell_change|a6|4|5|2186; scell_release|a2|5||3186")
  expect("SELECT max_gap_ms, dropped FROM flows", "10|0")
  expect("SELECT count(*) FROM events WHERE kind LIKE '%preamble' OR kind LIKE '%t304%'", 0)
end)

story("An SCell has no link failure", function()
  aggregating { first = steps(-90, 1, -150), second = steps(-160), aggregation = { release_dbm = -200 },
    ue = { traffic = traffic.cbr { bytes = 1500, interval_ms = 0.4, stop_s = 4 } } }
  expect("SELECT count(*) FROM failures", 0)
  expect("SELECT kind FROM secondary_changes", "scell_add")
  expect("SELECT dropped, pending FROM flows", "0|0")
end)

story("A backlog activates it, and it is deactivated after 320 ms without data", function()
  aggregating { ue = { traffic = traffic.full_buffer { start_s = 1, stop_s = 2 } } }
  holds("SELECT t_ms = 1030 FROM events WHERE kind = 'scell_activation'")
  holds("SELECT t_ms BETWEEN 2000 AND 2000 + 320 + 10 FROM events WHERE kind = 'scell_deactivation'")
end)

story("The two carriers give the sum of their rates", {
  function() return traffic.full_buffer { start_s = 1 } end,
  function() return traffic.full_buffer { start_s = 1, priority = 100 } end,
  function() return traffic.tcp { start_s = 1 } end,
}, function(flow)
  aggregating { ue = { traffic = flow() }, duration_s = 11 }
  holds("SELECT abs(throughput_mbps * 11 / 10 / (40 + 80) - 1) < 0.03 FROM flows")
end)

story("A handover takes its SCell along", KINDS, function(kind)
  aggregating { B = steps(-100, 1, -75), handover = { kind = kind }, ue = { traffic = traffic.tcp {} },
    duration_s = 2 }
  expect("SELECT kind, event FROM secondary_changes", "scell_add|a4; scell_release|handover; scell_add|handover")
  holds("SELECT s.complete_ms = h.complete_ms FROM secondary_changes s, handovers h "
    .. "WHERE s.kind = 'scell_add' AND s.event = 'handover'")
  expect("SELECT dropped FROM flows", 0)
end)

story("A UE that cannot aggregate does not", function()
  aggregating { ue = { multi_carrier = false } }
  expect("SELECT count(*) FROM secondary_changes", 0)
end)
