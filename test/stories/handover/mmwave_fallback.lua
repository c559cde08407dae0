-- A UE on mmWave cell 4 moves from LTE cell A's area to B's, and is blocked at 5 s.

local function street(mmwave_levels, changes)
  local lte, mmwave = carrier {}, carrier { rat = "mmwave", freq_mhz = 28000 }

  setting(with({
    A = with(steps(-85, 3, -100), { carrier = lte }),
    B = with(steps(-100, 3, -85), { carrier = lte }),
    C = { carrier = lte },
    policy = policy.a2b2 {},
    duration_s = 12,
  }, changes or {}))
  cell(with(mmwave_levels, { carrier = mmwave }))
end

local BLOCKED = steps(-90, 5, -120, 7, -90)
local MOVES = "SELECT event, source, target, outcome FROM handovers"
local THERE_AND_BACK = "b1|1|4|success; b2|4|2|success; b1|2|4|success"
local USUAL = {
  measurement = { sample_ms = 40, period_ms = 200, filter_k = 4 },
  link_failure = { lose_signalling = true },
}

story("It falls back to the LTE cell that is best now, and returns", { {}, USUAL }, function(changes)
  street(BLOCKED, changes)
  expect(MOVES, THERE_AND_BACK)
  expect("SELECT cell FROM samples WHERE t_ms IN (4800, 6800, 9000)", "4; 2; 4")
  expect("SELECT count(*) FROM failures", 0)
end)

-- T310 starts once FR2's window of 1.6 s is bad, and runs for 1 s; re-establishment takes 250 ms.
story("If the blockage is too deep for a report, it gets there by re-establishment", function()
  street(steps(-90, 5, -140, 8, -90), { link_failure = { lose_signalling = true } })
  expect("SELECT t_ms, detail FROM events WHERE kind = 'report_lost'", "5040|a2")
  expect("SELECT t_ms, class, recovered_ms, recovered_cell FROM failures", "7600|too_late|7850|2")
  expect(MOVES, "b1|1|4|success; b1|2|4|success")
end)

story("Or by handover, if no signalling is lost", function()
  street(steps(-90, 5, -140, 7, -90))
  expect(MOVES, THERE_AND_BACK)
  expect("SELECT count(*) FROM failures", 0)
end)

-- At the start mmWave's first result takes 40 gaps, B1 320 ms and preparation 50. Later A2 takes
-- 40 ms, LTE's first result 480 ms, and B2 another 40 ms.
story("On mmWave, gaps open only with A2", function()
  street(BLOCKED)
  expect("SELECT t_ms, kind FROM events WHERE kind LIKE 'gaps%' AND t_ms < 5400",
    "0|gaps_start; 1970|gaps_stop; 5040|gaps_start")
  expect("SELECT report_ms FROM handovers WHERE event = 'b2'", 5560)
end)

story("A1 closes them after a brief blockage", function()
  street(steps(-90, 5, -120, 5.1, -90))
  expect(MOVES, "b1|1|4|success")
  expect("SELECT t_ms, kind FROM events WHERE kind LIKE 'gaps%' AND t_ms > 4000", "5040|gaps_start; 5260|gaps_stop")
end)

story("A UE that prefers LTE follows A3, and needs no gaps", function()
  street(BLOCKED, { policy = policy.a2b2 { prefer = "lte" } })
  expect(MOVES, "a3|1|2|success")
  expect("SELECT gap_ms FROM ues", 0)
end)

story("A change of layer needs no lead", KINDS, function(kind)
  street(BLOCKED, { handover = { kind = kind } })
  expect(MOVES, THERE_AND_BACK)
end)
