-- Cars among mmWave sites, each with three arrays of 64 beams. Set `handover.kind` to compare
-- procedures, and `arrays=false` for plain sectors.
carrier { rat = "mmwave", pathloss = pathloss.umi { transition_m = 10 }, shadowing = shadowing.map {} }

layout.hex {
  sites = 7,
  isd_m = 200,
  wrap = true,
  z_m = 10,
  power_dbm = 33,
  azimuth_deg = 30,
  antenna = param("arrays", true) and antenna.array {} or antenna.sector {},
}

placement.uniform {
  count = param("cars", 20),
  mobility = mobility.random_direction { speed_mps = param("speed_kmh", 60) / 3.6 },
}

simulation { duration_s = 62, warmup_s = 2 }
