-- Cars in a grid of streets, served from the roofs. The signal changes at the corners.
local BLOCKS, SPACING_M, STREET_M = 10, 100, 20
local LOWEST_M, HIGHEST_M, POLE_M = 12, 30, 5

-- The heights belong to the map, so they come from a hash and not from the run's seed.
local map_seed = param("map", 1)
local function height_m(column, row)
  local hash = (map_seed * 1000003 + column * 1009 + row) * 0x9E3779B97F4A7C15
  hash = (hash ~ hash >> 32) * 0x9E3779B97F4A7C15
  return LOWEST_M + (HIGHEST_M - LOWEST_M) * (hash >> 40) / 2 ^ 24
end

local boxes = {}
for column = 0, BLOCKS - 1 do
  for row = 0, BLOCKS - 1 do
    local x_m, y_m = column * SPACING_M + STREET_M / 2, row * SPACING_M + STREET_M / 2
    boxes[#boxes + 1] = { x_m, y_m, x_m + SPACING_M - STREET_M, y_m + SPACING_M - STREET_M, height_m(column, row) }
  end
end
buildings { boxes = boxes }

-- The weight and the exponent are chosen, for streets that are deeper than those they were fitted to.
carrier {
  pathloss = pathloss.buildings { exponent = 2.5, weight = param("weight", 0.5), sigma_db = 3 },
  shadowing = shadowing.map { site_correlation = 0.5, repeatable = 0.8 },
  interference_db = -3,
}

-- Each site stands on the south-west corner of a block.
for _, block in ipairs { { 2, 2 }, { 6, 1 }, { 9, 4 }, { 5, 5 }, { 1, 6 }, { 4, 9 }, { 8, 8 } } do
  local column, row = table.unpack(block)
  layout.hex {
    sites = 1, x_m = column * SPACING_M + STREET_M / 2 + 1, y_m = row * SPACING_M + STREET_M / 2 + 1,
    z_m = height_m(column, row) + POLE_M, azimuth_deg = 30, downtilt_deg = 8,
  }
end

local streets = mobility.manhattan {
  columns = BLOCKS, rows = BLOCKS, spacing_m = SPACING_M, speed_mps = param("speed_kmh", 40) / 3.6,
}
for _ = 1, param("cars", 40) do
  ue { mobility = streets, files_route = param("files_route", false) }
end

measurement { period_ms = 80, filter_k = 2 }
simulation { duration_s = 120, map_seed = map_seed }
