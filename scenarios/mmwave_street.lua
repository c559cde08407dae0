-- Walkers stream video on a street of mmWave lamp posts, with LTE for when none is in sight.
local lte = carrier {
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
  fading = fading.blockage { blocked_ms = param("blocked_ms", 1000), clear_ms = 5000, depth_db = 30 },
}

layout.grid { carrier = lte, columns = 2, isd_m = 500, x_m = 50, y_m = 120 }
layout.grid {
  carrier = mmwave,
  columns = 4,
  isd_m = 200,
  y_m = 10,
  z_m = 10,
  power_dbm = 33,
  azimuth_deg = 180,
  antenna = antenna.beams { beams = 13, span_deg = 180 },
}

placement.uniform {
  count = param("walkers", 20),
  area = area.rectangle { x_max_m = 600, y_max_m = 0 },
  mobility = mobility.random_waypoint { speed_mps = 1.4 },
  traffic = traffic.fluid { rate_mbps = 2 },
}

measurement { sample_ms = 20, period_ms = 40, filter_k = 1 }
simulation { duration_s = 122, warmup_s = 2, policy = policy.a2b2 {} }
