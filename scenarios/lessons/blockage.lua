-- Lesson 9: a lorry hides a mmWave cell during a call. See doc/lessons/blockage.md.
local remedy = param("remedy", "beams", { choices = { "beams", "ltm", "anchor" }, help = "What the network relies on" })
local fade_ms = param("fade_ms", 600, { min = 100, max = 2000, step = 100, help = "How long Near takes to lose 50 dB" })

local nr = carrier { rat = "mmwave", interference_db = -100, rate = rate.shannon {} }

local function site(name, x_m, azimuth_deg, loss_db)
  return cell {
    name = name,
    carrier = nr,
    x_m = x_m,
    z_m = 1.5,
    power_dbm = 30,
    azimuth_deg = azimuth_deg,
    antenna = antenna.array {},
    pathloss = pathloss.lua { loss_db = loss_db },
  }
end

local near = site("Near", 0, 90, function(link)
  return 115 + 50 * math.min(math.max((link.t_s - 3) * 1000 / fade_ms, 0), 1)
end)
site("Far", 250, 270, function()
  return 125
end)

local phone = { x_m = 100, cell = near, traffic = traffic.cbr { interval_ms = 10, bytes = 100 } }
if remedy == "anchor" then
  phone.cell = cell { name = "Anchor", carrier = carrier { rate = rate.shannon {} }, x_m = 100, y_m = 300 }
  phone.secondary_cells = { near }
  dual_connectivity { carriers = { nr } }
end
ue(phone)

measurement { sample_ms = 10, period_ms = 20 }
handover { timing = "budget", kind = remedy == "ltm" and "ltm" or "basic", prepare_offset_db = -15 }
simulation { duration_s = 6 }
