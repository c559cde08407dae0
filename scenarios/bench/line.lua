-- Two cells and a car, as tools/bench/ns3_handover.cc has them with no sites. The car shuttles
-- between them, so that a long run keeps handing over.
local lte = carrier { freq_mhz = 2120, bandwidth_mhz = 5, pathloss = pathloss.friis {} }
cell { carrier = lte, x_m = 0, z_m = 0 }
cell { carrier = lte, x_m = 1000, z_m = 0 }

ue {
  mobility = mobility.random_waypoint { speed_mps = 20, area = area.rectangle { x_max_m = 1000, y_max_m = 0 } },
  traffic = traffic.cbr { bytes = 100, interval_ms = 20, rlc = "um" },
  receive_antennas = 1,
}

measurement { sample_ms = 5, period_ms = 200 }
simulation { duration_s = 10, policy = policy.a3 { offset_db = 0, hysteresis_db = 3, ttt_ms = 256 } }
