-- 21 LTE cells and 200 UEs. With `legs = "dual"` or `"aggregated"`, each sector has a second cell.
local legs = param("legs", "one")

local function layer(settings)
  settings.bandwidth_mhz, settings.pathloss, settings.shadowing = 20, pathloss.uma {}, shadowing.map {}
  local band = carrier(settings)
  layout.hex { carrier = band, sites = 7 }
  return band
end

local first = layer { freq_mhz = 1800 }
if legs == "dual" then
  dual_connectivity { carriers = { layer { rat = "nr", freq_mhz = 2100 } } }
elseif legs == "aggregated" then
  carrier_aggregation { carriers = { first, layer { freq_mhz = 2100 } } }
end

placement.uniform {
  count = 200,
  mobility = mobility.random_direction { speed_mps = 20 },
  traffic = traffic[param("flow", "voice")] {},
}
simulation { duration_s = 100 }
