-- Majid, Shah and Marwat's mast, with an LTE and a 38 GHz cell; see doc/papers/blind.md.
-- The "paper" profile counts as the paper does, slips and all. The "sound" one tests its idea, with
-- the formulas put right, users who move, shadowing that stays in place, and real gaps.
local profile = param("profile", "sound")
if profile == "paper" then
  return include("blind_paper.lua")
elseif profile ~= "sound" then
  error("profile must be sound or paper")
end

local RADIUS_M, CABLE_LOSS_DB = 350, 3
local B2_DBM, LEAVE_DBM = -95, -98
local decorrelation_m = param("decorrelation_m", 50) -- 0 redraws the shadowing at every sample
local users = param("users", 78)
if users < 0 then error("users must be at least 0") end

local function band(settings, sigma_db, gain_dbi)
  local shadow = { sigma_db = sigma_db, carrier_correlation = 0.5 }
  shadow.decorrelation_m = decorrelation_m ~= 0 and decorrelation_m or nil
  settings.shadowing = (shadow.decorrelation_m and shadowing.map or shadowing.independent)(shadow)
  settings.extra_loss_db = CABLE_LOSS_DB
  settings.noise_figure_db = 7
  settings.rate = rate.shannon {}
  local aerial = antenna.isotropic { gain_dbi = gain_dbi }
  local own = carrier(settings)
  return cell { carrier = own, z_m = 36, power_dbm = 46, antenna = aerial }, own
end

local lte = band({
  freq_mhz = 2100, bandwidth_mhz = 20, error_db = 1,
  pathloss = pathloss.cost231 { city = "large" },
}, 6, 17)
local _, mmwave = band({
  rat = "mmwave", freq_mhz = 38000, bandwidth_mhz = 100, resource_blocks = 200, subcarrier_khz = 100000 / 2400,
  pathloss = pathloss.floating_intercept { intercept_db = 116.77, exponent = 0.41 },
  fading = param("blockage", false)
    and fading.blockage { depth_db = 20, blocked_ms = 500, clear_ms = 4500, ramp_ms = 0 } or nil,
}, 5.96, 24)

placement.ppp {
  density_per_km2 = users / (math.pi * (RADIUS_M / 1000) ^ 2),
  area = area.disc { radius_m = RADIUS_M },
  cell = lte,
  receive_antennas = 1,
  mobility = mobility.random_direction { min_speed_mps = 0.25, max_speed_mps = 5.54, turn_s = 30 },
}

-- An attempt is five gaps of 6 ms.
measurement { sample_ms = 200, period_ms = 200, filter_k = 0, gaps_per_result = 5 }
handover { timing = "budget" }
link_failure { out_window_ms = 200, in_window_ms = 100 } -- the UE has no receive beams to sweep

local function procedure(settings)
  settings.a2_dbm, settings.a1_dbm, settings.b2_dbm, settings.leave_dbm = -91, -86, B2_DBM, LEAVE_DBM
  settings.hysteresis_db, settings.ttt_ms, settings.fallback_ttt_ms = 0, 0, 0
  return settings
end

-- With an anchor LTE stays the PCell, and the mmWave cell is added and released at the same levels.
local anchor = param("anchor", false)
if anchor then
  dual_connectivity { carriers = { mmwave }, add_dbm = B2_DBM, release_dbm = LEAVE_DBM, ttt_ms = 0 }
end

-- The trees train once, on the first 70% of the run, and every policy is scored on the rest.
simulation {
  duration_s = 600,
  warmup_s = 420,
  policy = anchor and policy.none {} or policy.gap_assisted(procedure {}),
  policies = {
    policy.partially_blind(procedure { train_s = 420, retrain_s = 600 }),
    policy.gap_oracle(procedure {}),
  },
}
