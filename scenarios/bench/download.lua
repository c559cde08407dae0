-- One LTE cell of 5 MHz with one bulk download, as in the comparison with ns-3's TCP.
carrier {
  bandwidth_mhz = 5,
  layers = 1,
  pathloss = pathloss.log_distance { loss_at_1m_db = 15.3, exponent = 3.76 },
}
cell { z_m = 0 }
downlink { core_ms = 10, queue_bytes = 300000 }
ue {
  mobility = mobility.linear { x_m = 200, z_m = 0 },
  receive_antennas = 1,
  traffic = param("tcp", true) and traffic.tcp {} or {
    -- The same packets without TCP: as many as the cell carries, and an ACK for every two.
    traffic.cbr { bytes = 1500, interval_ms = 0.67 },
    traffic.cbr { bytes = 52, interval_ms = 1.34, direction = "uplink" },
  },
}
simulation { duration_s = 10 }
