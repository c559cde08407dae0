-- Lesson 3: a train passes from one cell to the next. See doc/lessons/filter_lag.md.
local filter_k = param("filter_k", 8, { min = 0, max = 19, step = 1, help = "The L3 filter's coefficient; 0 is none" })
local speed_mps = param("speed_mps", 30, { min = 10, max = 100, step = 5, help = "The train's speed" })
local error_db = param("error_db", 0, { min = 0, max = 6, step = 0.5, help = "The noise of each measurement" })

carrier { pathloss = pathloss.log_distance { exponent = 3 }, rate = rate.shannon {} }
local west = cell { name = "West", x_m = 0, z_m = 1.5 }
cell { name = "East", x_m = 1000, z_m = 1.5 }
ue { cell = west, receive_antennas = 1, mobility = mobility.linear { x_m = 200, vx_mps = speed_mps } }

-- One sample in each period and no time-to-trigger, so that all the lag is the filter's.
measurement { sample_ms = 200, period_ms = 200, filter_k = filter_k, error_db = error_db }
handover { timing = "budget", preparation_ms = 50, execution_ms = 40 }
simulation { duration_s = 750 / speed_mps, policy = policy.a3 { offset_db = 3, hysteresis_db = 0, ttt_ms = 0 } }
