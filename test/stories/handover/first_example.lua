-- A car drives from one cell to the next. b leads by 3 dB where
-- x^2 + 28.5^2 = 10^0.3 ((1000 - x)^2 + 28.5^2), which is at 585.79 m.
local function road(speed_mps)
  local lte = carrier { rat = "lte", freq_mhz = 2120, bandwidth_mhz = 5, pathloss = pathloss.friis {} }
  local a = cell { carrier = lte, x_m = 0, z_m = 30, power_dbm = 46 }
  local b = cell { carrier = lte, x_m = 1000, z_m = 30, power_dbm = 46 }

  ue {
    cell = a,
    mobility = mobility.linear { x_m = 400, z_m = 1.5, vx_mps = speed_mps },
    traffic = traffic.cbr { bytes = 100, interval_ms = 20 },
  }
  measurement { sample_ms = 40, period_ms = 200, filter_k = 4 }
  handover { report_delay_ms = 0, preparation_ms = 50, execution_ms = 40 }
  uplink { sr_max_transmissions = 1000 } -- so that T310 expires before random access can fail
  simulation { duration_s = 20, policy = policy.a3 { offset_db = 0, hysteresis_db = 3, ttt_ms = 256 } }
  at(15, function() b:off() end)
end

-- It is there after 9.289 s. The L1 average lags by 120 ms and the filter by 200 ms, so the tick at
-- 9.8 s sees it. The time-to-trigger, preparation and execution follow.
story("The car is handed over when arithmetic says", function()
  road(20)
  expect("SELECT entered_ms, report_ms, command_ms, complete_ms FROM handovers", "9800|10056|10106|10146")

  -- Once b is off no report gets through: 200 ms to notice, T310, and 250 ms to re-establish.
  expect("SELECT t_ms, recovered_ms, recovered_cell FROM failures", "16200|16450|1")
  expect("SELECT sent, dropped, pending FROM flows", "1001|0|1")
end)

story("At twice the speed it is there after 4.645 s, which the tick at 5 s sees", function()
  road(40)
  expect("SELECT report_ms FROM handovers", 5256)
end)
