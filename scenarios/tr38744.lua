-- Measurement prediction after TR 38.744: case=a forecasts 400 ms ahead at 28 GHz, and case=b skips
-- every other measurement at 4 GHz. Choose with prediction.predictor=hold, linear, trees or tcn.
-- The set-up is from a secondary account of the TR, and is not calibrated against it.
local cases = {
  a = {
    rat = "mmwave", freq_mhz = 28000, bandwidth_mhz = 100, pathloss = pathloss.umi,
    isd_m = 200, z_m = 10, power_dbm = 33, antenna = antenna.array,
    period_ms = 80, speed_kmh = 90, ahead_ms = 400, skipped_periods = 0,
  },
  b = {
    rat = "nr", freq_mhz = 4000, bandwidth_mhz = 20, pathloss = pathloss.uma,
    isd_m = 500, z_m = 25, power_dbm = 44, antenna = antenna.sector, downtilt_deg = 12,
    period_ms = 40, speed_kmh = 60, ahead_ms = 0, skipped_periods = 1,
  },
}
local case = cases[param("case", "a")] or error("case must be a or b")

carrier {
  rat = case.rat,
  freq_mhz = case.freq_mhz,
  bandwidth_mhz = case.bandwidth_mhz,
  pathloss = case.pathloss {},
  shadowing = shadowing.map {},
  fading = fading.rayleigh { diversity = 6 },
  rate = rate.shannon {},
}

layout.hex {
  sites = 7,
  wrap = true,
  azimuth_deg = 30,
  isd_m = case.isd_m,
  z_m = case.z_m,
  power_dbm = case.power_dbm,
  downtilt_deg = case.downtilt_deg,
  antenna = case.antenna {},
}

placement.uniform {
  count = param("ues", 20),
  mobility = mobility.random_direction { speed_mps = param("speed_kmh", case.speed_kmh) / 3.6 },
}

measurement { sample_ms = case.period_ms, period_ms = case.period_ms, filter_k = 4 }
prediction {
  predictor = predictor.hold {},
  ahead_ms = case.ahead_ms,
  skipped_periods = case.skipped_periods,
  reference_ttt_ms = 320,
}
handover { timing = "budget", preparation_ms = 40, execution_ms = 40 }
link_failure { reference_a3_db = 2 }
simulation { duration_s = 62, warmup_s = 2, policy = policy.a3 { offset_db = 2, hysteresis_db = 0, ttt_ms = 320 } }
