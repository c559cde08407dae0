-- B fades 0.2 s after the command, so T310 expires about 1.2 s after it.
story("A wrong cell is charged to the handover into it", function()
  setting {
    A = steps(-80, 1.4, -130), B = steps(-100, 1, -75, 1.4, -130), C = steps(-120, 1.4, -80),
    link_failure = { lose_signalling = true, out_window_ms = 0 },
    policy = policy.mro { step_db = 1 },
  }
  expect("SELECT 100 * round((t_ms - command_ms) / 100), class, tried_cell FROM failures, handovers"
         .. " WHERE outcome = 'success'",
         "1200|wrong_cell|3")
  expect("SELECT source, target, too_late, too_early, wrong_cell FROM cell_pairs"
         .. " WHERE too_late + too_early + wrong_cell",
         "1|2|0|0|1")
  expect("SELECT cell, neighbour, offset_db FROM offsets", "1|2|-1; 1|3|1")
end)

story("mro lowers the offset of a handover that was too early", function()
  setting {
    B = steps(-100, 1, -75, 1.4, -130),
    link_failure = { lose_signalling = true, out_window_ms = 0 },
    policy = policy.mro { step_db = 1 },
  }
  expect("SELECT class FROM failures", "too_early")
  expect("SELECT cell, neighbour, offset_db FROM offsets", "1|2|-1")
end)

-- Each way needs a lead of 3 dB, so the two offsets may add up to 6 dB less the gap.
story("mro raises the offset of one that was too late, and keeps the gap", function()
  setting {
    A = steps(-80, 1, -130),
    link_failure = { lose_signalling = true, out_window_ms = 0 },
    policy = policy.mro { step_db = 7, max_offset_db = 6, min_gap_db = 2 },
  }
  expect("SELECT class FROM failures", "too_late")
  expect("SELECT cell, neighbour, offset_db FROM offsets ORDER BY cell", "1|2|6; 2|1|-2")
end)

story("mro lowers the offset of a ping-pong's first handover, until it is stopped", { 9, 1 }, function(stop_s)
  setting { B = steps(-100, 1, -76.5, 1.5, -100), policy = policy.mro { stop_s = stop_s } }
  expect("SELECT count(*) FROM ping_pongs", 1)
  expect("SELECT cell, neighbour, offset_db FROM offsets", stop_s == 9 and "1|2|-0.25" or "")
end)
