-- The decision is at 1160 ms, the command at 1210 and completion at 1250.

local moments_ms = { 1170, 1190, 1205, 1220, 1243, 1249 }

story("A UE that leaves cancels its handover, and frees its place", moments_ms, function(gone_ms)
  setting {
    B = with(steps(-100, 1, -75), { max_ues = 1 }),
    ue = { stop_s = gone_ms / 1000, traffic = traffic.cbr { interval_ms = 10 } },
  }
  ue { cell = A, start_s = 2 }
  expect("SELECT ue, outcome, cause FROM handovers", "1|cancelled|departure; 2|success|")
  expect("SELECT max(t_ms) FROM events WHERE ue = 1", gone_ms)
  expect("SELECT pending, (SELECT count(*) FROM failures) FROM flows", "0|0")
end)

story("So it does under each kind, and the end of the run leaves one unfinished", KINDS, function(kind)
  setting { B = steps(-100, 1, -75), ue = { stop_s = 1.23 }, handover = { kind = kind }, duration_s = 1.24 }
  ue { cell = A }
  expect("SELECT ue, outcome, cause FROM handovers", "1|cancelled|departure; 2|unfinished|end")
end)

story("So does a car whose trace ends", function()
  setting { B = steps(-100, 1, -75) }
  placement.file { path = "short_drive.fcd.xml" }
  expect("SELECT outcome FROM handovers WHERE ue = 2", "cancelled")
end)
