-- Lesson 7: a phone far from its cell sends and receives all that it can. See doc/lessons/uplink.md.
local distance_m = param("distance_m", 500, { min = 100, max = 1200, step = 50, help = "From the cell to the phone" })
local power_dbm = param("power_dbm", 23, { min = 13, max = 33, step = 1, help = "The phone's greatest power" })

carrier {
  pathloss = pathloss.log_distance { loss_at_1m_db = 40, exponent = 3.5 },
  rate = rate.shannon { attenuation = 1 },
}
cell { name = "Macro", z_m = 1.5 }
ue {
  x_m = distance_m,
  power_dbm = power_dbm,
  receive_antennas = 1,
  traffic = { traffic.full_buffer {}, traffic.full_buffer { direction = "uplink" } },
}

-- A target that no phone reaches keeps this one at its greatest power.
uplink { p0_dbm = 100, receive_antennas = 1 }
simulation { duration_s = 4, warmup_s = 1 }
