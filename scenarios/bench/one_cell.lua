-- A crowd of UEs in one NR cell of 100 MHz, or among `cells` on each of `carriers`.
for c = 1, param("carriers", 1) do
  local band = carrier { rat = "nr", freq_mhz = 3400 + 100 * c, bandwidth_mhz = 100, pathloss = pathloss.uma {} }
  layout.hex { carrier = band, sites = param("cells", 1), sectors = 1, isd_m = 200 }
end

local flows = {}
for i = 1, param("flows", 1) do
  flows[i] = traffic[param("flow", "voice")] { direction = param("direction", "downlink") }
end
placement.uniform {
  count = param("ues", 10),
  area = area.disc { radius_m = 200 },
  mobility = mobility.random_direction { speed_mps = 5 },
  traffic = flows,
}
simulation { duration_s = 10 }
