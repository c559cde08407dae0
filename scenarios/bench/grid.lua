-- Three-sector sites and moving UEs, as tools/bench/ns3_handover.cc has them.
local lte = carrier {
  freq_mhz = 2120,
  bandwidth_mhz = 5,
  pathloss = pathloss.log_distance { loss_at_1m_db = 15.3, exponent = 3.76 },
  shadowing = param("shadowing", false) and shadowing.map { sigma_db = 8 } or nil,
}

layout.hex {
  carrier = lte,
  sites = param("sites", 19),
  azimuth_deg = 60,
  z_m = 30,
  antenna = antenna.sector { gain_dbi = 0, beamwidth_deg = 70, max_attenuation_db = 20 },
}

local tcp = param("tcp", false)
placement.uniform {
  count = param("ues", 200),
  mobility = mobility.random_direction { speed_mps = 20 },
  traffic = tcp and traffic.tcp {}
    or traffic.cbr { bytes = param("bytes", 100), interval_ms = param("interval_ms", 20), rlc = "um" },
  receive_antennas = 1,
}

downlink { queue_bytes = tcp and 300000 or 10240 } -- the latter as ns-3's RLC has
measurement { sample_ms = 5, period_ms = 200 }
simulation { duration_s = 10, policy = policy.a3 { offset_db = 0, hysteresis_db = 3, ttt_ms = 256 } }
