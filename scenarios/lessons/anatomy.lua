-- Lesson 1: a car drives from one cell to the next. See doc/lessons/anatomy.md.
local offset_db = param("offset_db", 3, { min = 0, max = 7, step = 0.5, help = "The lead that the neighbour needs" })
local ttt_ms = param("ttt_ms", 160, { min = 0, max = 1280, step = 4, help = "How long the lead must last" })
local preparation_ms = param("preparation_ms", 50, { min = 10, max = 300, step = 10, help = "From report to command" })
local execution_ms = param("execution_ms", 40, { min = 10, max = 150, step = 5, help = "From command to completion" })

-- The antennas are at the car's height, so that distance is simply along the road.
carrier { pathloss = pathloss.log_distance { exponent = 3 }, rate = rate.shannon {} }
cell { name = "West", x_m = 0, z_m = 1.5 }
cell { name = "East", x_m = 500, z_m = 1.5 }
ue {
  receive_antennas = 1,
  mobility = mobility.linear { x_m = 200, vx_mps = 20 },
  traffic = traffic.cbr { interval_ms = 20, rlc = "um" },
}

measurement { period_ms = 40, filter_k = 0 }
handover { timing = "budget", preparation_ms = preparation_ms, execution_ms = execution_ms }
simulation { duration_s = 8, policy = policy.a3 { offset_db = offset_db, hysteresis_db = 0, ttt_ms = ttt_ms } }
