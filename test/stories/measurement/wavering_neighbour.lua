-- Nobody acts on the reports. B leads A by 3.5, 2, 3.5 and then 0.5 dB, for a second each, and C
-- comes to lead 100 ms after B. A cell enters above 3 dB, and leaves only below 1 dB.
story("It enters once, and each cell has its own timer", function()
  setting {
    B = steps(-100, 1, -76.5, 2, -78, 3, -76.5, 4, -79.5),
    C = steps(-120, 1.1, -76),
    policy = policy.lua {
      triggers = { { event = "a3", offset_db = 2, hysteresis_db = 1, ttt_ms = 160, report_on_leave = true } },
    },
  }
  expect("SELECT t_ms, kind FROM events WHERE peer = 2 AND (kind LIKE 'ttt%' OR kind LIKE 'leave%')",
    "1000|ttt_start; 1160|ttt_expiry; 4000|leave_start; 4160|leave_expiry")
  expect("SELECT t_ms, reason, neighbour FROM reports", "1160|enter|2; 1260|enter|3; 4160|leave|3")
  expect("SELECT count(*) FROM handovers", 0)
end)
