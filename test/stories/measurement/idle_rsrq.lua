-- Reference signals take 2 of a block's 12 subcarriers, and the load fills the other 10.
local cases = { { cells = 1, load = 0 }, { cells = 1, load = 0.1 }, { cells = 3, load = 0 }, { cells = 2, load = 1 } }

story("An idle cell's reference signals count in RSSI", cases, function(case)
  carrier { interference = "load", min_load = case.load }
  for _ = 1, case.cells do
    cell(steps(-60))
  end
  ue {}
  simulation {
    duration_s = 1,
    policy = policy.lua {
      triggers = { { event = "periodic" } },
      decide = function(report) metric("rsrq", report.serving.rsrq_db) end,
    },
  }
  holds("SELECT max(abs(value - %f)) < 0.01 FROM metrics WHERE name = 'rsrq'",
    -10 * math.log(case.cells * (2 + 10 * case.load), 10))
end)
