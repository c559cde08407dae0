-- A passenger downloads a file and plays a cloud game, while the car passes four NR cells.
local nr = carrier {
  rat = "nr", freq_mhz = 3500, bandwidth_mhz = 100, duplex = "tdd",
  pathloss = pathloss.uma { los = false },
  interference = "load", -- the other cells are nearly idle
}

layout.grid { carrier = nr, columns = 4, isd_m = 300, y_m = 30, z_m = 25, power_dbm = 49 }

ue {
  mobility = mobility.linear { x_m = 50, vx_mps = param("speed_kmh", 90) / 3.6 },
  traffic = { traffic.tcp {}, traffic.xr { rate_mbps = 8, budget_ms = 15 } }, -- cloud gaming, as in TR 38.838
}

simulation { duration_s = 32, policy = policy.a3 { offset_db = 2, hysteresis_db = 1, ttt_ms = 160 } }
