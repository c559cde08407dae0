-- Non-standalone 5G: cars on a road keep LTE as their anchor, and have mmWave lamp posts, which are
-- often blocked, as secondary cells. Each has a download and a call.
local lte = carrier {
  freq_mhz = 1800,
  pathloss = pathloss.uma { los = false },
  shadowing = shadowing.map {},
  interference = "load",
}
local mmwave = carrier {
  rat = "mmwave",
  freq_mhz = 28000,
  bandwidth_mhz = 400,
  pathloss = pathloss.umi { transition_m = 10 },
  shadowing = shadowing.map {},
  fading = fading.blockage { blocked_ms = 1000, clear_ms = 5000, depth_db = 30 },
}

layout.grid { carrier = lte, columns = 3, isd_m = 500, y_m = 120 }
layout.grid {
  carrier = mmwave,
  columns = 6,
  isd_m = 200,
  y_m = 10,
  z_m = 10,
  power_dbm = 33,
  azimuth_deg = 180,
  antenna = antenna.beams { beams = 13, span_deg = 180 },
}

dual_connectivity {
  carriers = { mmwave },
  bearer = param("bearer", "split"), -- or "mcg", or "scg"
  conditional = param("conditional", false),
}

placement.uniform {
  count = param("cars", 10),
  area = area.rectangle { x_max_m = 1000, y_max_m = 0 },
  mobility = mobility.random_waypoint { speed_mps = param("speed_kmh", 50) / 3.6 },
  traffic = { traffic.full_buffer {}, traffic.voice {} },
}

measurement { sample_ms = 20, period_ms = 40, filter_k = 1 }
simulation { duration_s = 62, warmup_s = 2 }
