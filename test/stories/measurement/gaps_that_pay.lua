-- A and C are on one carrier, and B on another. The noise is -123 dBm.
local function two_carriers(a, b, bandwidth_mhz, chosen)
  local home, other = carrier {}, carrier { freq_mhz = 800, bandwidth_mhz = bandwidth_mhz }

  setting {
    A = with(a, { carrier = home }), B = with(b, { carrier = other }), C = with(steps(-150), { carrier = home }),
    policy = chosen,
  }
end

local names = { "rate", "foresight", "fuzzy", "ismm" }

story("A UE at its peak rate has no gaps", names, function(name)
  two_carriers(steps(-70), steps(-100), 10, policy[name] {})
  expect("SELECT handovers, gap_ratio FROM summary", "0|0")
end)

story("Unless it is told to measure all carriers", names, function(name)
  two_carriers(steps(-70), steps(-100), 10, policy[name] { carriers = "all" })
  expect("SELECT round(gap_ratio, 2) FROM summary", 0.15)
end)

story("A poor cell is left for another carrier, and the gaps close", names, function(name)
  two_carriers(steps(-70, 1, -118), steps(-70), 10, policy[name] {})
  expect("SELECT target, outcome FROM handovers", "2|success")
  expect("SELECT kind FROM events WHERE kind LIKE 'gaps%' ORDER BY t_ms DESC LIMIT 1", "gaps_stop")
end)

story("A good cell is left for a carrier that is twice as wide, and the gaps close", function()
  two_carriers(steps(-70), steps(-80), 20, policy.rate {})
  expect("SELECT target, outcome FROM handovers", "2|success")
  expect("SELECT kind FROM events WHERE kind LIKE 'gaps%' ORDER BY t_ms DESC LIMIT 1", "gaps_stop")
end)
