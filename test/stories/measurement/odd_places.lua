for _, loss in ipairs { "friis", "log_distance", "uma" } do
  story("Drones pass through the antenna, and every level is finite", { "isotropic", "sector", "beams" }, function(name)
    carrier { pathloss = loss }
    cell { z_m = 25, azimuth_deg = 90, downtilt_deg = 6, antenna = name }
    ue { mobility = mobility.linear { x_m = -10, z_m = 25, vx_mps = 10 } }
    ue { mobility = mobility.linear { z_m = 15, vz_mps = 10 } }
    measurement { period_ms = 40 }
    simulation { duration_s = 2 }
    expect("SELECT count(rsrp_dbm + sinr_db + rate_mbps), max(rsrp_dbm) < 46 FROM samples", "102|1")
  end)
end

story("UEs 20 km away have finite levels, and one note", function()
  carrier { pathloss = pathloss.uma { los = true } }
  cell {}
  ue { x_m = 20000 }
  ue { y_m = 20000 }
  simulation { duration_s = 1 }
  expect("SELECT count(rsrp_dbm + sinr_db) FROM samples", 12)
  expect("SELECT count(*), text LIKE '%pathloss.uma ran outside its range%' FROM notes", "1|1")
end)
