local function each_ms(handover)
  setting {
    B = steps(-100, 1, -75),
    ue = { traffic = traffic.cbr { bytes = 100, interval_ms = 1 } },
    handover = handover, duration_s = 2, error_free = true,
  }
end

local function expect_in_order_and_all_counted()
  holds [[SELECT (sent, sent, sent, delivered, pending, dropped) = (
            SELECT count(*), count(DISTINCT seq), max(seq), sum(fate = 'delivered'), sum(fate = 'pending'),
                   sum(fate NOT IN ('delivered', 'pending')) FROM packets) FROM flows]]
  expect([[SELECT total(step < 0) FROM (SELECT delivered_ms - lag(delivered_ms) OVER (ORDER BY seq) AS step
                                         FROM packets WHERE fate = 'delivered')]], 0)
end

story("Forwarding loses nothing", function()
  each_ms {}
  expect_in_order_and_all_counted()
  expect("SELECT sent, dropped FROM flows", "2001|0")
  expect("SELECT max_gap_ms FROM flows", 40 + 1) -- the execution, and the first slot
  expect("SELECT DISTINCT cell, delivered_ms > 1250 FROM packets WHERE fate = 'delivered'", "1|0; 2|1")
end)

-- Lost are the 40 ms of execution, the 4 ms of packets on their way, and the path switch.
story("Without forwarding, each loss has its reason", function()
  each_ms { forwarding = false }
  expect_in_order_and_all_counted()
  holds [[SELECT abs(dropped - (40 + 4 + t_ms - 1250)) < 1.1 AND dropped <= 50
          FROM flows, events WHERE events.kind = 'path_switch_request']]
  expect("SELECT DISTINCT fate FROM packets ORDER BY 1", "delivered; handover; pending")
end)

for _, forwarding in ipairs { true, false, "seamless" } do
  story("Delivery resumes after each of ten round trips", KINDS, function(kind)
    local swings = { -100 }

    for i = 1, 20 do
      swings[2 * i], swings[2 * i + 1] = i / 2, i % 2 == 1 and -75 or -85
    end
    setting {
      B = steps(table.unpack(swings)),
      ue = { traffic = traffic.poisson { interval_ms = 5 } },
      handover = { kind = kind, forwarding = forwarding }, duration_s = 10.5,
    }
    expect_in_order_and_all_counted()
    expect("SELECT attempts, handovers, failures FROM summary", "20|20|0")
    expect([[SELECT count(*) FROM handovers h WHERE EXISTS (
               SELECT * FROM packets WHERE cell = h.target AND delivered_ms - h.complete_ms BETWEEN 0 AND 100)]], 20)
    if forwarding == true then
      expect("SELECT dropped FROM flows", 0)
    end
  end)
end
