-- Lesson 4: a car passes a side street, then turns a corner. See doc/lessons/early_late.md.
local ttt_ms = param("ttt_ms", 160, { min = 0, max = 800, step = 4, help = "How long a lead of 3 dB must last" })
local glimpse_ms = param("glimpse_ms", 300, { min = 100, max = 600, step = 50, help = "How long the glimpse lasts" })
local fall_db_s = param("fall_db_s", 12, { min = 6, max = 30, step = 2, help = "How fast the corner fades Avenue" })

carrier { rate = rate.shannon {} }

-- Signals as { seconds, dBm }, joined by straight lines.
local hidden_s = (2000 + glimpse_ms) / 1000
local avenue = cell { name = "Avenue", levels = { { 5, -80 }, { 5 + 30 / fall_db_s, -110 } } }
cell { name = "Side street", levels = { { 2, -91 }, { 2, -74 }, { hidden_s, -74 }, { hidden_s, -91 } } }
ue { cell = avenue, traffic = traffic.cbr { interval_ms = 20, rlc = "um" } }

measurement { period_ms = 10, filter_k = 0 }
handover { timing = "budget", preparation_ms = 50, execution_ms = 40 }
simulation { duration_s = 10, policy = policy.a3 { offset_db = 3, hysteresis_db = 0, ttt_ms = ttt_ms } }
