-- Lesson 6: five kinds of handover at one street corner. See doc/lessons/kinds.md.
local kind = param("kind", "basic", {
  choices = { "basic", "rachless", "daps", "ltm", "conditional" },
  help = "The procedure",
})
local fall_db_s = param("fall_db_s", 12, { min = 6, max = 90, step = 6, help = "How fast the corner fades Avenue" })
local ttt_ms = param("ttt_ms", 100, { min = 0, max = 320, step = 4, help = "How long a lead of 3 dB must last" })

carrier { rate = rate.shannon {} }

-- Signals as { seconds, dBm }, joined by straight lines.
local avenue = cell { name = "Avenue", levels = { { 1, -80 }, { 1 + 30 / fall_db_s, -110 } } }
cell { name = "Side street", levels = { { 0, -91 } } }
ue { cell = avenue, traffic = traffic.cbr { interval_ms = 20, rlc = "um" } }

-- Every kind moves the UE at a lead of 3 dB. Two prepare the target earlier, while it is 3 dB behind.
local early = kind == "conditional" or kind == "ltm"

measurement { period_ms = 10, filter_k = 0 }
handover { timing = "budget", kind = kind, execute_offset_db = 3, execute_ttt_ms = ttt_ms }
simulation {
  duration_s = 6,
  policy = policy.a3 { offset_db = early and -3 or 3, hysteresis_db = 0, ttt_ms = early and 0 or ttt_ms },
}
