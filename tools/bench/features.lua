-- The scenario of features.sh: UEs that roam among cells, with one `part` put in the usual one's place.
local part, file = param("part", "usual"), param("file", "")
local sites, ues = param("sites", 19), param("ues", 100)
local count = param("count", 1) -- of buildings, or of a table's keys
local radius_m = 250 * math.sqrt(sites)
local disc = area.disc { radius_m = radius_m }
local disc_km2 = math.pi * (radius_m / 1000) ^ 2

-- Builds the one of `makers` that is asked for, or else the usual one.
local function choose(makers) return (makers[part] or makers.usual)() end

local function nothing() end

local function among_boxes()
  local boxes, across = {}, math.floor(math.sqrt(count))
  local plot_m = 2 * radius_m / across
  for i = 0, across * across - 1 do
    local x_m, y_m = i % across * plot_m - radius_m, i // across * plot_m - radius_m
    boxes[i + 1] = { x_m, y_m, x_m + plot_m / 2, y_m + plot_m / 2, 6 + i % 18 }
  end
  buildings { boxes = boxes }
  return pathloss.buildings {}
end

local lte = carrier {
  duplex = part == "tdd" and "tdd" or nil,
  scheduler = choose {
    usual = function() return part:match "^scheduler%.(.*)" end,
    ["scheduler.lua"] = function()
      return scheduler.lua { metric = function(request) return request.rate_mbps / (1 + request.average_mbps) end }
    end,
  },
  pathloss = choose {
    usual = function() return pathloss.tr36814 {} end,
    boxes = among_boxes,
    footprints = function()
      buildings { path = file, crs = "local" }
      return pathloss.buildings {}
    end,
    terrain = function()
      terrain { path = file, crs = "local" }
      return pathloss.buildings {}
    end,
    ["pathloss.lua"] = function()
      return pathloss.lua { loss_db = function(link) return 15.3 + 37.6 * math.log(link.distance_m, 10) end }
    end,
  },
  shadowing = choose {
    usual = function() return shadowing.map {} end,
    ["shadowing.lua"] = function() return shadowing.lua { loss_db = function(link) return link.x_m % 7 end } end,
  },
}

local function hexagons(aerial) layout.hex { carrier = lte, sites = sites, antenna = aerial } end

-- A second carrier at the same sites.
local function overlay(rat)
  local band = carrier { rat = rat, freq_mhz = 2600, pathloss = pathloss.uma {}, shadowing = shadowing.map {} }
  hexagons()
  layout.hex { carrier = band, sites = sites }
  return band
end

choose {
  usual = hexagons,
  beams = function() hexagons(antenna.array {}) end,
  carrier_aggregation = function() carrier_aggregation { carriers = overlay "lte" } end,
  dual_connectivity = function() dual_connectivity { carriers = overlay "nr" } end,
  radio_map = function()
    for _ = 1, 3 do cell { map = radio_map { path = file } } end
  end,
  two_layers = function()
    hexagons()
    local mmwave = carrier { rat = "mmwave", pathloss = pathloss.umi {}, shadowing = shadowing.map {} }
    layout.ppp { carrier = mmwave, area = disc, density_per_km2 = sites / disc_km2, z_m = 10 }
  end,
  ["antenna.file"] = function() hexagons(antenna.file { path = file }) end,
  ["layout.grid"] = function() layout.grid { columns = 100, rows = sites // 100, sectors = 3 } end,
  ["layout.ppp"] = function() layout.ppp { area = disc, density_per_km2 = sites / disc_km2, sectors = 3 } end,
  ["layout.file"] = function() layout.file { path = file } end,
}

local moving = choose {
  usual = function() return mobility.random_direction { speed_mps = 15 } end,
  fixed = function() return mobility.fixed {} end,
  linear = function() return mobility.linear { vx_mps = 1 } end,
  random_waypoint = function() return mobility.random_waypoint { speed_mps = 15 } end,
  sinusoidal = function() return mobility.sinusoidal { amplitude_m = 200, wavelength_m = 900, length_m = 900 } end,
  manhattan = function() return mobility.manhattan { columns = 10, rows = 10 } end,
  waypoints = function()
    local points = {}
    for t_s = 0, 10000 do points[t_s + 1] = { t_s, 500 * math.cos(t_s / 30), 500 * math.sin(t_s / 30) } end
    return mobility.waypoints { points = points }
  end,
  ["mobility.lua"] = function()
    return mobility.lua { position = function(t_s, ue) return 500 * math.cos(t_s / 30 + ue.id), 100 end }
  end,
}

choose {
  usual = function() placement.uniform { count = ues, area = disc, mobility = moving, files_route = true } end,
  applications = function()
    local flows = { traffic.cbr {}, traffic.xr { rate_mbps = 0.5 } }
    placement.uniform { count = ues, area = disc, mobility = moving, traffic = flows }
  end,
  ["placement.ppp"] = function() placement.ppp { density_per_km2 = ues / disc_km2, area = disc, mobility = moving } end,
  ["placement.file"] = function() placement.file { path = file } end,
  ue = function() for i = 1, ues do ue { x_m = i % 500, mobility = moving } end end,
}

local function forecast(model) prediction { predictor = model, ahead_ms = 400 } end

local function names()
  local set = {}
  for i = 1, count do set["name " .. i] = i end
  return set
end

local function strongest(report)
  local best = report.neighbours[1]
  if best and best.rsrp_dbm > report.serving.rsrp_dbm + 3 then return best.cell end
end

choose {
  usual = nothing,
  ["distribution.file"] = function() handover { preparation_ms = distribution.file { path = file } } end,
  drx = function() drx { cycle_ms = 160 } end,
  hold_predictor = function() forecast(predictor.hold {}) end,
  linear_predictor = function() forecast(predictor.linear {}) end,
  trees_predictor = function() forecast(predictor.trees { episodes = 1, examples = 500 }) end,
  tcn_predictor = function() forecast(predictor.tcn { episodes = 1, examples = 500, epochs = 1 }) end,
  pairs = function() for _ in pairs(names()) do nothing() end end,
  next = function()
    local set = names()
    while next(set) do set[next(set)] = nil end
  end,
  sort = function()
    local list = {}
    for i = 1, count do list[i] = { math.random() } end
    table.sort(list, function(a, b) return a[1] < b[1] end)
  end,
  on = function() on("sample", function(sample) return sample.sinr_db end) end,
  at = function() for i = 1, 250 * ues do at(i / (100 * ues), nothing) end end,
}

measurement { sample_ms = 40, period_ms = 40 }
simulation {
  duration_s = param("seconds", 10),
  policies = { policy.lua { decide = strongest }, policy.prqf { offset_db = 0, hysteresis_db = 0, ttt_ms = 0 } },
}
