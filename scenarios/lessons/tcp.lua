-- Lesson 8: a download goes through one handover. See doc/lessons/tcp.md.
local execution_ms = param("execution_ms", 40, { min = 10, max = 300, step = 10, help = "How long the UE has no cell" })
local forwarding = param("forwarding", true, { help = "Whether the old cell passes its packets on" })

-- Both cells give 10 Mbit/s, whatever the signal.
carrier { bandwidth_mhz = 5, interference_db = -100, rate = rate.table { points = { { -10, 2 } } } }
local west = cell { name = "West", levels = { { 0, -80 }, { 4, -96 } } }
cell { name = "East", levels = { { 0, -96 }, { 4, -80 } } }
ue { cell = west, traffic = traffic.tcp { congestion = "reno" } }

downlink { core_ms = 10, queue_packets = 60 }
measurement { period_ms = 40, filter_k = 0 }
handover {
  timing = "budget",
  preparation_ms = 50,
  execution_ms = execution_ms,
  forwarding = forwarding and "lossless",
}
simulation { duration_s = 4, policy = policy.a3 { offset_db = 3, hysteresis_db = 0, ttt_ms = 160 } }
