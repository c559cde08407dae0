-- TR 36.839's five handover settings, from the most cautious (set=1) to the most eager (set=5).
-- Its speeds are speed_kmh=3, 30, 60 and 120; picos=N adds small cells. See the view `tr36839`.
local sets = {
  { ttt_ms = 480, offset_db = 3, filter_k = 4 },
  { ttt_ms = 160, offset_db = 3, filter_k = 4 },
  { ttt_ms = 160, offset_db = 2, filter_k = 1 },
  { ttt_ms = 80, offset_db = 1, filter_k = 1 },
  { ttt_ms = 40, offset_db = -1, filter_k = 0 },
}
local set = sets[param("set", 3)] or error("set must be 1, 2, 3, 4 or 5")

-- Correlation falls to a half in 25 m.
local function shadows(sigma_db)
  return shadowing.map { sigma_db = sigma_db, decorrelation_m = 25 / math.log(2), site_correlation = 0.5 }
end

carrier {
  pathloss = pathloss.tr36814 {},
  extra_loss_db = 20,
  rate = rate.shannon {},
  shadowing = shadows(8),
  fading = fading.rayleigh { diversity = 6 }, -- stands in for a typical urban channel over 10 MHz
}

local macros = layout.hex {
  sites = 19,
  isd_m = 500,
  wrap = true,
  azimuth_deg = 30,
  downtilt_deg = 15,
  z_m = 32,
  antenna = antenna.sector { gain_dbi = 15, sidelobe_db = 20 },
}

-- For each macro cell, on an arc across its sector. Picos do not wrap around.
local picos = param("picos", 0)
for _, macro in ipairs(macros) do
  for n = 1, picos do
    local bearing = math.rad(macro.azimuth_deg - 60 + 120 * (n - 0.5) / picos)
    cell {
      x_m = macro.x_m + 200 * math.sin(bearing),
      y_m = macro.y_m + 200 * math.cos(bearing),
      z_m = 10,
      power_dbm = 30,
      antenna = antenna.isotropic { gain_dbi = 5 },
      pathloss = pathloss.tr36814 { cell = "pico" },
      shadowing = shadows(10),
    }
  end
end

placement.uniform {
  count = param("ues", 30),
  receive_antennas = 1,
  mobility = mobility.random_direction { speed_mps = param("speed_kmh", 30) / 3.6 },
}

measurement { sample_ms = 10, period_ms = 200, filter_k = set.filter_k, error_db = 1.216 }
handover { timing = "budget", preparation_ms = 50, execution_ms = 40 }
-- No signalling is lost: the accounting judges the link instead.
link_failure { lose_signalling = false, reference_a3_db = set.offset_db }
simulation {
  duration_s = 62,
  warmup_s = 2,
  policy = policy.a3 { offset_db = set.offset_db, hysteresis_db = 0, ttt_ms = set.ttt_ms },
}
