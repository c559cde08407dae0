-- The sums of TS 38.133, 6.3.1. B is a candidate from the start and leads from 0.96 s, so after the
-- time-to-trigger of 40 ms the command comes at 1 s.
local TIMES = [[SELECT trigger_ms, execute_ms, complete_ms - execute_ms,
  (SELECT count(*) FROM events WHERE kind = 'preamble') FROM handovers]]

local function switch(settings, target_rat, measuring)
  local home = carrier { rat = "nr" }
  cell(with(steps(-80), { carrier = home }))
  cell(with(steps(-88, 0.96, -70), { carrier = target_rat and carrier { rat = target_rat } or home }))
  ue {}
  measurement(measuring or { sample_ms = 10, period_ms = 10, filter_k = 0, gaps = false })
  link_failure { lose_signalling = false }
  handover(with({ kind = "ltm" }, settings))
  simulation { duration_s = 1.5 }
end

story("A candidate that is decoded and synchronised, with a timing advance, takes 25 ms", function()
  switch {}
  expect(TIMES, "1000|1004|%d|0", 20 + 5)
  expect("SELECT kind FROM events WHERE kind LIKE 'early%' AND t_ms < 1000", "early_sync; early_timing_advance")
end)

story("A fast UE takes 15 ms", function()
  switch { apply_ms = 10 }
  expect(TIMES, "1000|1004|%d|0", 10 + 5)
end)

story("Another frequency range takes 20 ms more", function()
  switch({}, "mmwave")
  expect(TIMES, "1000|1004|%d|0", 40 + 5)
end)

story("Without a timing advance the UE needs random access", function()
  switch { timing_advance_ms = 0 }
  expect("SELECT t_ms - 1004 FROM events WHERE kind = 'preamble'", 20 + 20)
end)

story("With nothing done ahead, the preamble goes after 72 ms", function()
  switch { synchronised_candidates = 0 }
  expect("SELECT t_ms - 1004 FROM events WHERE kind = 'preamble'", 10 + 20 + (20 + 2) + 20)
end)

story("Conditional LTM needs no command", function()
  switch { conditional_ltm = true }
  expect(TIMES, "1000|1000|25|0")
  explains(1.1, "candidate is chosen")
  expect("SELECT count(*) FROM events WHERE kind = 'cell_switch_command'", 0)
end)

-- One sample at -70 dBm and two at -88 have a mean of -74.6, which leads by over 3 dB.
story("The condition is tested at every sample, between the ticks of L3", function()
  switch({}, nil, { sample_ms = 20, period_ms = 200 })
  expect("SELECT condition_ms, trigger_ms FROM handovers", "960|1000")
  explains(0.98, "the trace does not hold L1-RSRP")
end)

story("Choosing the kind is enough to prepare ahead", { { "conditional", -3 }, { "ltm", -10 } }, function(case)
  local kind, lead_db = table.unpack(case)
  cell(steps(-80))
  cell { levels = { { 0, -100.005 }, { 30, -70.005 } } }
  ue {}
  measurement { sample_ms = 10, period_ms = 10, filter_k = 0 }
  handover { kind = kind }
  simulation { duration_s = 23.2 }
  expect("SELECT entered_ms, condition_ms FROM handovers", "%d|23010", (20 + lead_db) * 1000 + 10)

  -- The place is kept from the request's arrival, 20 ms after the decision, until the completion.
  holds("SELECT abs(candidate_ms - (complete_ms - decision_ms - 20)) < 1e-6 FROM ues, handovers")
end)
