-- A thousand three-sector sites and 100,000 moving UEs, with TR 36.814's loss and shadowing.
local sites = param("sites", 1000)

carrier { pathloss = pathloss.tr36814 {}, shadowing = shadowing.map {} }
layout.hex { sites = sites, isd_m = 500 }
placement.uniform {
  count = param("ues", 100000),
  area = area.disc { radius_m = 250 * math.sqrt(sites) }, -- nearly all that the sites cover
  mobility = mobility.random_direction { speed_mps = param("speed_kmh", 30) / 3.6 },
  traffic = param("calls", false) and traffic.voice {} or nil,
}
measurement { sample_ms = 40 }
simulation { duration_s = 60 }
