-- From 1 s on, B is 20 dB stronger than A, but on another carrier.
local function elsewhere(changes)
  local home, other = carrier {}, carrier { freq_mhz = 2600 }

  setting(with({
    A = { carrier = home }, B = with(steps(-100, 1, -60), { carrier = other }), C = { carrier = home },
    duration_s = 3,
  }, changes))
end

story("By default a good serving cell keeps the gaps closed", { "a3", "strongest", "rss", "speed" }, function(name)
  elsewhere { policy = policy[name] {} }
  expect("SELECT handovers, gap_ratio FROM summary", "0|0")
  explains(2, "its carrier (2600 MHz) needs gaps, which stay closed "
    .. "until the serving RSRP is under -105 dBm or its SINR under -3 dB.")
end)

local ways = {
  { a3 = { carriers = "all" } }, { measurement = { gaps = false } }, { measurement = { gaps_open_dbm = -79 } },
}

story("B is found once its carrier is measured", ways, function(way)
  elsewhere(way)
  expect("SELECT target, outcome FROM handovers", "2|success")
end)

story("If the policy is told to measure only its own, that is named as the reason", { true, false }, function(gaps)
  elsewhere { a3 = { carriers = "serving" }, measurement = { gaps = gaps } }
  expect("SELECT count(*) FROM handovers", 0)
  expect("SELECT min(t_ms) FROM unmeasured", 1000)
  explains(2, "best neighbour cell 3, -120 dBm")
  explains(2, "Cell 2 is 20 dB stronger, at -60 dBm, but no trigger covers its carrier (2600 MHz).")
end)

story("So is the wait for gaps, which give a result at 0.48, 0.96 and 1.44 s", function()
  elsewhere { a3 = { carriers = "all" } }
  explains(1.2, "but its carrier (2600 MHz) is measured in gaps, and the next result is not due until 1.44 s.")
  expect("SELECT min(t_ms), max(t_ms) FROM unmeasured", "1000|1430")
end)

-- C sets the SINR: -4 dB from 1 s, -1 dB from 2 s and 1 dB from 3 s.
story("Interference opens the gaps too, until the SINR is 3 dB better", function()
  local home, other = carrier {}, carrier { freq_mhz = 2600 }

  setting {
    A = { carrier = home }, B = { carrier = other }, a3 = { offset_db = 30 },
    C = with(steps(-120, 1, -76, 2, -79, 3, -81), { carrier = home }),
  }
  expect("SELECT t_ms, kind FROM events WHERE kind LIKE 'gaps%'", "1000|gaps_start; 3000|gaps_stop")
end)

-- The first result comes 480 ms after the gaps open, and the report 160 ms after that.
story("A jammed UE finds a weaker but clean carrier", function()
  local home, other = carrier {}, carrier { freq_mhz = 800 }

  for _ = 1, 3 do
    cell(with(steps(-110, 1, -80), { carrier = home }))
  end
  setting { A = { carrier = home }, B = { carrier = other }, C = { carrier = home }, a3 = { quantity = "sinr" } }
  expect("SELECT report_ms, target, outcome FROM handovers", "1640|5|success")
end)
