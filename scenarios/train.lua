-- Calls on a high-speed train. Each mast points up and down the line as one cell, so passing it
-- needs no handover.
local speed_mps, isd_m, masts = param("speed_kmh", 300) / 3.6, param("isd_m", 1500), 12

carrier {
  freq_mhz = 1800,
  pathloss = pathloss.rma { los = true },
  extra_loss_db = param("carriage_db", 20),
  shadowing = shadowing.map {},
  fading = fading.rician { diversity = 2 },
}
layout.grid {
  columns = masts,
  isd_m = isd_m,
  y_m = 100,
  z_m = 35,
  azimuth_deg = 90,
  antenna = antenna.beams { sectors = 2, beams = 1, gain_dbi = 17, beamwidth_deg = 65 },
}

beam_management { ideal = true } -- both antennas of a mast always send

local passengers = param("passengers", 20)
for seat = 1, passengers do
  ue {
    mobility = mobility.linear { x_m = 200 * seat / passengers, vx_mps = speed_mps },
    files_route = true,
    traffic = traffic.voice {},
  }
end

measurement { sample_ms = 20, period_ms = 40, filter_k = 2 }
simulation {
  duration_s = (masts - 1) * isd_m / speed_mps,
  policy = policy.a3 { offset_db = 1, hysteresis_db = 1, ttt_ms = param("ttt_ms", 80) },
}
