-- TS 38.321, 5.17. A scripted cell has one beam, whose SINR is its level over the noise.
local NOISE_DBM = -174 + 10 * math.log(15e3, 10) + 9
local WHEN = "SELECT t_ms FROM events WHERE kind = '%s'"

local function beam(levels, settings)
  carrier { rat = "nr" }
  cell(with(levels, { antenna = antenna.array {} }))
  ue {}
  measurement { sample_ms = 10, period_ms = 10 }
  beam_management(settings)
  simulation { duration_s = 4 }
end

story("Four instances, 20 ms apart, are a beam failure", function()
  beam(steps(-80, 1, -140, 1.1, -80), { failure_window_ms = 0 })
  expect(WHEN:format("beam_failure"), 1060)
  expect(WHEN:format("beam_recovery"), 1120)
  expect("SELECT count(*) FROM failures", 0)
  explains(1.1, "Its beam failed at 1.06 s, and it is trying random access")
  explains(1.2, "Its beam failed at 1.06 s, and was recovered")
end)

story("A gap of 100 ms resets the count", function()
  beam(steps(-80, 1, -140, 1.05, -80, 1.14, -140, 1.19, -80), { failure_window_ms = 0 })
  expect("SELECT count(*) FROM events WHERE kind LIKE 'beam%'", 0)
end)

story("A recovery does not stop T310, but the in-sync indications after it do", function()
  beam(steps(-80, 1.8, NOISE_DBM - 9, 2.2, NOISE_DBM - 5.9), {})
  expect("SELECT kind, t_ms FROM events WHERE kind <> 'attach'",
    "beam_failure|1960; t310_start|2000; beam_recovery|2200; t310_stop|2300")
  expect("SELECT (SELECT count(*) FROM failures), count(*) FROM handovers", "0|0")
end)

story("Ten attempts in vain fail the link before T310 does", function()
  beam(steps(-80, 1, -140), {})
  expect("SELECT t_ms, cause FROM failures", "%d|random_access", 1000 + 100 + 3 * 20 + 10 * 30)
  explains(1.5, "because its beam failed at 1.16 s")
end)

story("An ideal beam never fails", function()
  beam(steps(-80, 1, -140), { ideal = true })
  expect("SELECT t_ms, cause FROM failures", "2200|t310")
end)
