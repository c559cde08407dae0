-- LTE in FDD. A packet reaches the cell after 1 ms, and can go on the air after 3 more.

-- MCS 28 carries 2,292 bytes on 25 blocks (TS 36.213, 7.1.7.2.1), of which a packet's headers take 8.
local function fixed_mcs(scheduler)
  carrier { resource_blocks = 25, layers = 1, rate = rate.mcs { mcs = 28 }, scheduler = scheduler }
  simulation { duration_s = 0.5 }
end

local orders = {
  { "round_robin", {}, "19; 20" },
  { "deadline", {}, "10; 20" },
  { "lua", { metric = function(request) return request.ue end }, "20; 10" },
}

story("Two frames of ten slots each end after twenty", orders, function(order)
  fixed_mcs(scheduler[order[1]](order[2]))
  cell(steps(-70))
  for _ = 1, 2 do
    ue { traffic = traffic.cbr { bytes = 10 * 2292 - 8, interval_ms = 1000, start_s = 0.1, rlc = "um" } }
  end
  expect("SELECT delivered_ms - sent_ms - 4 FROM packets ORDER BY ue", order[3])
end)

story("The frame with the tighter budget goes first", function()
  fixed_mcs(scheduler.deadline {})
  cell(steps(-70))
  for _, budget_ms in ipairs { 100, 30 } do
    ue { traffic = traffic.cbr { bytes = 10 * 2292 - 8, interval_ms = 1000, start_s = 0.1, rlc = "um",
      budget_ms = budget_ms } }
  end
  expect("SELECT delivered_ms - sent_ms - 4 FROM packets ORDER BY ue", "20; 10")
end)

story("A block that fails once is 8 ms late, and the next waits for it", { "am", "um" }, function(mode)
  fixed_mcs()
  cell(steps(-70, 0.1035, -115, 0.1045, -70))
  measurement { sample_ms = 1 }
  ue { traffic = traffic.cbr { interval_ms = 1, start_s = 0.1, stop_s = 0.1015, rlc = mode } }
  expect("SELECT delivered_ms, harq_ms, reordering_ms FROM packets ORDER BY seq", "113|8|0; 113|0|7")
end)

-- TR 36.881, 5.2.1.
story("A small uplink packet takes 12 to 22 ms", { "am", "um" }, function(mode)
  cell(steps(-70))
  ue { traffic = traffic.cbr { direction = "uplink", interval_ms = 100.1, rlc = mode } }
  simulation { duration_s = 10 }
  expect([[SELECT round(min(ms)), round(avg(ms)), round(max(ms))
           FROM (SELECT delivered_ms - sent_ms - core_ms AS ms FROM packets)]], "12|17|22")
end)

-- The uplink's SINR is 0 dB: enough for requests, but not for this MCS.
story("An uplink packet that never gets through fails the link, without T310", function()
  fixed_mcs()
  cell {}
  uplink { p0_dbm = -119.5, alpha = 1 }
  ue { x_m = 100, traffic = traffic.cbr { direction = "uplink", interval_ms = 5000 } }
  simulation { duration_s = 0.9 }
  expect("SELECT cause, t_ms BETWEEN 9 * 45 AND 9 * (45 + 20 + 24) FROM failures", "rlc|1")
  expect("SELECT count(*) FROM events WHERE kind LIKE 't310%'", 0)
end)

-- The path is switched at 1270.5 ms. The packet of 1270 ms is the last to take the 30 ms through A.
story("A fresh packet waits for the end marker", { "am", "um" }, function(mode)
  carrier { rate = rate.shannon {} }
  setting {
    B = steps(-100, 1, -60), ue = { traffic = traffic.cbr { bytes = 20, interval_ms = 1, rlc = mode } },
    handover = { forward_ms = 30, path_switch_ms = 20.5 }, duration_s = 2,
  }
  holds "SELECT delivered_ms >= 1270 + 1 + 30 + 3 AND reordering_ms = 0 FROM packets WHERE sent_ms = 1271"
  holds "SELECT max(delivered_ms - sent_ms) = 1 + 3 + 1 FROM packets WHERE sent_ms > 1310"
end)

story("Of 13 voice packets that wait through 250 ms without grants, 8 are discarded", function()
  setting {
    B = steps(-100, 1, -60), ue = { traffic = traffic.voice { direction = "uplink", off_ms = 0 } },
    handover = { preparation_ms = 55, execution_ms = 250 }, link_failure = { enabled = false }, duration_s = 2,
  }
  uplink { configured_grant_ms = 1 }
  expect("SELECT execute_ms, complete_ms FROM handovers", "1215|1465")
  expect("SELECT fate, count(*) FROM packets WHERE sent_ms BETWEEN 1215 AND 1465 GROUP BY 1", "delivered|5; discard|8")
end)

-- MCS 28 carries 2,292 bytes in an uplink slot too, and headers take 8 of each 1,508.
story("An uplink full buffer fills every slot, after a warm-up too", { { "DUUUUUUUUU", 0.9 }, { "DDDDDDDDDU", 0.1 } },
  function(frame)
    carrier { resource_blocks = 25, layers = 1, rate = rate.mcs { mcs = 28 }, tdd_pattern = frame[1] }
    simulation { duration_s = 2.505, warmup_s = 0.505 }
    cell(steps(-70))
    ue { traffic = traffic.full_buffer { direction = "uplink" } }
    holds("SELECT abs(throughput_mbps / %g - 1) < 0.01 AND goodput_mbps = throughput_mbps AND pending > 0 FROM flows",
      frame[2] * 2292 * 8e-3 * 1500 / 1508)
    holds "SELECT max_gap_ms <= 10 FROM flows"
  end)
