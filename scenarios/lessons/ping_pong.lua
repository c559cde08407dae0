-- Lesson 2: a car drives along the border of two cells. See doc/lessons/ping_pong.md.
local hysteresis_db = param("hysteresis_db", 2, { min = 0, max = 6, step = 0.5, help = "The lead that is needed" })
local ttt_ms = param("ttt_ms", 160, { min = 0, max = 1000, step = 4, help = "How long the lead must last" })
local swing_db = param("swing_db", 4, { min = 1, max = 7, step = 0.5, help = "The greatest lead of either cell" })
local speed_mps = param("speed_mps", 20, { min = 5, max = 40, step = 5, help = "The car's speed" })

-- Buildings shade each cell in turn, every 32 m. The lead swings by twice what each signal does.
local function shade(sign)
  return shadowing.lua {
    loss_db = function(link) return sign * swing_db / 2 * math.sin(2 * math.pi * link.y_m / 32) end,
  }
end

carrier { pathloss = pathloss.log_distance { exponent = 3 }, rate = rate.shannon {} }
local west = cell { name = "West", x_m = -250, y_m = 80, shadowing = shade(1) }
cell { name = "East", x_m = 250, y_m = 80, shadowing = shade(-1) }
ue {
  receive_antennas = 1,
  cell = west,
  mobility = mobility.linear { vy_mps = speed_mps },
  traffic = traffic.cbr { interval_ms = 20, rlc = "um" },
}

measurement { period_ms = 10, filter_k = 0 }
handover { timing = "budget", preparation_ms = 50, execution_ms = 40 }
simulation { duration_s = 8, policy = policy.a3 { offset_db = 0, hysteresis_db = hysteresis_db, ttt_ms = ttt_ms } }
