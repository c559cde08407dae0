-- Lesson 5: the handover of lesson 1, during a stream of packets. See doc/lessons/packets.md.
local forwarding = param("forwarding", "lossless", {
  choices = { "lossless", "seamless", "none" },
  help = "What the source does with packets that it cannot deliver",
})
local execution_ms = param("execution_ms", 40, { min = 10, max = 150, step = 5, help = "The time without a cell" })
local interval_ms = param("interval_ms", 10, { min = 2, max = 40, step = 2, help = "The time between packets" })

carrier { pathloss = pathloss.log_distance { exponent = 3 }, rate = rate.shannon {} }
cell { name = "West", x_m = 0, z_m = 1.5 }
cell { name = "East", x_m = 500, z_m = 1.5 }
ue {
  receive_antennas = 1,
  mobility = mobility.linear { x_m = 200, vx_mps = 20 },
  traffic = traffic.cbr { start_s = 0.005, interval_ms = interval_ms, bytes = 1000, budget_ms = 20 },
}

measurement { period_ms = 40, filter_k = 0 }
handover {
  timing = "budget",
  preparation_ms = 50,
  execution_ms = execution_ms,
  forwarding = forwarding ~= "none" and forwarding,
}
simulation { duration_s = 6, policy = policy.a3 { offset_db = 3, hysteresis_db = 0, ttt_ms = 160 } }
