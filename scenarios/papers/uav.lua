-- Afzal and Alonso's four drones over 100 LTE and NR sites; see doc/papers/uav.md.
-- The "paper" profile redraws the channel at every sample, as the paper does. The "sound" one
-- correlates it along the route, reuses channels on a lattice, and leaves interference whole.
local function choice(name, ...)
  local value = param(name, (...))
  for _, allowed in ipairs { ... } do
    if value == allowed then
      return value
    end
  end
  error(name .. " must be " .. table.concat({ ... }, " or "), 2)
end

local sound = choice("profile", "paper", "sound") == "sound"
local dominant = choice("layout", "balanced", "5g") == "5g"
local long = choice("training", "short", "long") == "long"
local tuned = choice("variant", "faithful", "tuned") == "tuned"
local train_each_seed = param("train_each_seed", false)
local files_route = param("files_route", true)
local speed_mps = param("speed_kmh", 100) / 3.6

-- Not in the paper: our stand-in for its unexplained "power control", fitted to A3's figures.
local INTERFERENCE_DB = -16

local propagation = pathloss.two_state {
  in_sight = pathloss.abg { beta_db = 28, alpha = 2.2, gamma = 2, sigma_db = 4 },
  out_of_sight = pathloss.abg { beta_db = 32.4, alpha = 2.3, gamma = 2, sigma_db = 6 },
  elevation_a = 10,
  elevation_b = 0.3,
}

local efficiency = rate.table {
  points = {
    { -300, 0.03 }, { -10, 0.06 }, { -7.5, 0.10 }, { -5, 0.30 }, { -2.5, 0.60 }, { 0, 1.20 }, { 2.5, 1.62 },
    { 5, 2.00 }, { 7.5, 2.64 }, { 10, 3.20 }, { 12.5, 3.80 }, { 15, 4.20 }, { 17.5, 4.60 }, { 20, 5.00 },
    { 22.5, 5.30 }, { 25, 5.55 }, { 30, 6.00 }, { 35, 6.30 }, { 40, 6.57 },
  },
}

-- A handover completes just before the next sample, 100 ms after its decision.
local function band(rat, freq_mhz, bandwidth_mhz, interruption_ms)
  return carrier {
    rat = rat,
    freq_mhz = freq_mhz,
    bandwidth_mhz = bandwidth_mhz,
    pathloss = propagation,
    shadowing = sound and shadowing.map { decorrelation_m = 50, repeatable = param("repeatable", 0) }
      or shadowing.independent {},
    rate = efficiency,
    rsrp = "wideband",
    noise_figure_db = 3,
    interference_db = sound and 0 or INTERFERENCE_DB,
    preparation_ms = 99.999 - interruption_ms,
    execution_ms = interruption_ms,
  }
end

beam_management { ideal = true } -- the paper takes the best beam of every cell, also as an interferer

-- A cell is a whole site: three sectors, at 0, 120 and 240 degrees from east.
local kinds = {
  lte = {
    carrier = band("lte", 900, 5, 30), power_dbm = 36, z_m = 25, downtilt_deg = 6,
    antenna = antenna.beams {
      sectors = 3, beams = 1, gain_dbi = 18, beamwidth_deg = 30, vertical_beamwidth_deg = 12, max_attenuation_db = 20,
    },
  },
  nr = {
    carrier = band("nr", 2100, 10, 15), power_dbm = 39, z_m = 30, downtilt_deg = 0,
    antenna = antenna.beams {
      sectors = 3, beams = 24, span_deg = 65,
      gain_dbi = 24, beamwidth_deg = 5, vertical_beamwidth_deg = 6, max_attenuation_db = 20,
    },
  },
}

-- Rows run from south to north. In the balanced layout capitals are NR, and the letter is the
-- site's channel: its K-means cluster, of seven for each RAT. The 5G quadrant has LTE at each "l".
local rows = dominant and { "lNNNN", "NNllN", "NNNNN", "NlNNl", "NNNNN" } or {
  "ggGccFFfff", "GgGcFFFFfD", "GggAcFffDD", "GgAcAcDbbb", "gAAaaADDDD",
  "aaaaaadDbb", "EaaEBBddCb", "eEeEaBBdCC", "EeeEBBBCdC", "eeEeeBdCCC",
}

local sites = {}
for j, row in ipairs(rows) do
  for i = 1, #row do
    local letter = row:sub(i, i)
    sites[#sites + 1] = {
      rat = letter:match("%u") and "nr" or "lte",
      x_m = 1000 * i - 500,
      y_m = 1000 * j - 500,
      channel = sound and (i - 1 + 3 * (j - 1)) % 7 or letter:lower():byte() - ("a"):byte(),
    }
  end
end

if dominant and not sound then
  include("../lib/kmeans.lua")(sites, 7)
end

for _, site in ipairs(sites) do
  local settings = { x_m = site.x_m, y_m = site.y_m, channel = site.channel, azimuth_deg = 90 }
  for name, value in pairs(kinds[site.rat]) do
    settings[name] = value
  end
  cell(settings)
end

for quadrant = 0, dominant and 0 or 3 do
  ue {
    mobility = mobility.sinusoidal {
      x_m = 5000 * (quadrant % 2), y_m = 5000 * (quadrant // 2) + 2500, z_m = 100,
      amplitude_m = 2000, wavelength_m = 1000, length_m = 38202, speed_mps = speed_mps,
    },
    files_route = files_route,
    receive_antennas = 1,
    traffic = traffic.cbr { bytes = 125, interval_ms = 100 },
  }
end

measurement { sample_ms = 100, period_ms = 100, filter_k = 0, gaps = false, tracked_cells = 50 }
link_failure { enabled = false, outage_db = 0 }

-- The paper's time-to-trigger of "0.2 s" tests two samples, which are 100 ms apart.
local a3 = policy.a3 { offset_db = 2, hysteresis_db = 3, ttt_ms = 100 }

-- Short training is the authors' own; long training is twenty whole flights.
local function learner(settings)
  settings.passes = not long and { { 60, 0.1 }, { 60, 0.05 }, { 60, 0.01 }, { 60, 0.01 } } or nil
  settings.train_each_seed = train_each_seed
  return settings
end

-- Not the paper's: the settings that `make paper-uav-search` found. They train on whole flights.
local TUNED = {
  qlearning = { bin_m = 4612, reward_mbps = 15, learning_rate = 0.1915, discount = 0.3, handover_cost = 0.463 },
  prqf = { bin_m = 3911, reward_mbps = 25, learning_rate = 0.1165, discount = 0.7632, threshold = 0.7318 },
}

local function tabular(name)
  if not tuned then
    return policy[name](learner {})
  end
  local settings = TUNED[name]
  settings.reward, settings.episodes, settings.train_each_seed = "rate", 8, train_each_seed
  return policy[name](settings)
end

simulation {
  duration_s = 1376,
  policy = a3,
  policies = { tabular("qlearning"), policy.dqn(learner { gain_mbps = 20 }), tabular("prqf") },
}
