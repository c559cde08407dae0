-- The tables of Majid, Shah and Marwat (2020), slips included; see doc/papers/blind.md.
-- Attempts are counted in `metrics`, and nobody is handed over.
local users, t_ms, constants = param("users", 78), param("t_ms", 40), param("constants", "new")

local RADIUS_M, MAST_M, UE_M, LTE_MHZ = 350, 20, 1.5, 2100 -- slip: Table 1 gives a mast of 36 m
local A2_DBM, B2_DBM, LEAST_AUC = -130, -95, 0.7

local function log(x) return math.log(x, 10) end

-- "old" is Mismar and Evans's study, which the paper ran again.
local fit = ({
  old = { mhz = 28000, at_1m_db = 118.77, slope = 0.12, sigma_db = 5.78,
          height_gain_db = (1.1 * log(LTE_MHZ) - 0.7) * UE_M - (1.56 * log(LTE_MHZ) - 0.8) },
  new = { mhz = 38000, at_1m_db = 116.77, slope = 0.41, sigma_db = 5.96,
          height_gain_db = 3.2 * log(11.75 * UE_M) ^ 2 - 4.97 },
})[constants] or error("constants must be old or new")

-- How many uniforms the Poisson draw of that many users took.
local spent = ({ [8] = 9, [78] = 2 })[users] or error("users must be 8 or 78 in the paper profile")
if t_ms < 2 or t_ms > 10000 or t_ms % 1 ~= 0 then error("t_ms must be a whole number from 2 to 10000") end

-- Slip: every user is placed anew each millisecond. By sample, from 0, and then by user.
local radii_m, angles, normals = {}, {}, {}
local random = include("../lib/mt19937.lua")(3)
for _ = 1, spent do random.uniform() end
for sample = 0, t_ms do
  radii_m[sample], angles[sample], normals[sample] = {}, {}, {}
  for id = 1, users do radii_m[sample][id] = RADIUS_M * math.sqrt(random.uniform()) end
  for id = 1, users do angles[sample][id] = 2 * math.pi * random.uniform() end
  for id = 1, users do normals[sample][id] = random.normal() end
end

local function position(t_s, user)
  local sample = math.floor(t_s * 1000 + 0.5)
  if sample > t_ms then error("set the paper profile's length with t_ms, not simulation.duration_s") end
  local radius_m, angle = radii_m[sample][user.id], angles[sample][user.id]
  return radius_m * math.cos(angle), radius_m * math.sin(angle)
end

-- Slip: COST-231 subtracts the term in 13.82.
local at_1km_db = 46.3 + 33.9 * log(LTE_MHZ) + 13.82 * log(MAST_M) - fit.height_gain_db + 3
local lte_slope = 44.9 - 6.55 * log(MAST_M)
local function lte_loss_db(link) return at_1km_db + lte_slope * log(link.ground_m / 1000) end

-- Slip: Eq. 11 multiplies the slope by 10.
local function mmwave_loss_db(link) return fit.at_1m_db + fit.slope * log(link.ground_m) end
local function shadow_db(link) return fit.sigma_db * normals[link.sample][link.ue.id] end

local lte = cell {
  carrier = carrier { rat = "lte", freq_mhz = LTE_MHZ, bandwidth_mhz = 20, resource_blocks = 100,
    rate = rate.shannon {},
                      pathloss = pathloss.lua { loss_db = lte_loss_db } },
  z_m = MAST_M, power_dbm = 46, antenna = antenna.isotropic { gain_dbi = 17 }, extra_loss_db = 3,
}
local mmwave = cell {
  carrier = carrier { rat = "mmwave", freq_mhz = fit.mhz, bandwidth_mhz = 100, resource_blocks = 200,
    rate = rate.shannon {},
                      pathloss = pathloss.lua { loss_db = mmwave_loss_db },
                      shadowing = shadowing.lua { loss_db = shadow_db } },
  z_m = MAST_M, power_dbm = 46, antenna = antenna.isotropic { gain_dbi = 24 }, extra_loss_db = 3,
}

local ues, scatter = {}, mobility.lua { position = position }
for id = 1, users do ues[id] = ue { cell = lte, z_m = UE_M, mobility = scatter, receive_antennas = 1 } end

measurement { sample_ms = 1, period_ms = 1, filter_k = 0, gaps = false }
link_failure { enabled = false }
simulation { duration_s = t_ms / 1000, policy = policy.none {} }

-- The radio's floats are too coarse, as one sample lies 0.00002 dB from a threshold. So the same
-- models are read again in doubles, into a row for each user and sample: LTE and mmWave RSRP.
local function peak_dbm(site)
  return site.power_dbm + site.antenna.gain_dbi - site.extra_loss_db - 10 * log(12 * site.carrier.resource_blocks)
end

local lte_dbm, mmwave_dbm, histories = peak_dbm(lte), peak_dbm(mmwave), {}
for id = 1, users do histories[id] = {} end
for sample = 0, t_ms do
  at(sample / 1000, function()
    for id, user in ipairs(ues) do
      local x_m, y_m = user:position()
      local link = { ground_m = math.sqrt(x_m ^ 2 + y_m ^ 2), sample = sample, ue = user }
      table.insert(histories[id], { lte_dbm - lte_loss_db(link), mmwave_dbm - mmwave_loss_db(link) - shadow_db(link) })
    end
  end)
end

local function attempted(row) return row[1] <= A2_DBM end

-- Slip: the label is the two features, compared with their thresholds.
local function succeeds(row) return attempted(row) and row[2] >= B2_DBM end

local function slice(history, first, last)
  local rows, labels = table.move(history, first, last, 1, {}), {}
  for i, row in ipairs(rows) do labels[i] = succeeds(row) end
  return rows, labels
end

-- Slips: the "speed" is the first mean distance over T, and its Doppler shift is taken for a time.
local function training_rows()
  local sum_m = 0
  for _, radius_m in ipairs(radii_m[0]) do sum_m = sum_m + radius_m end
  return math.floor(math.min(math.ceil(sum_m / users / t_ms * fit.mhz * 1e6 / 3e8), 0.7 * t_ms))
end

local model = trees { rounds = 150, depth = 6, rate = 0.05, least_leaf_weight = 0, feature_share = 0.5, exact = true }

local totals = {
  attempts = 0, failures = 0, training_rows = training_rows(), models_used = 0,
  paper_failures = 0, -- attempts less predicted successes, which nobody checks
  yes_failures = 0, -- the same count for a model that calls every attempt a success
  true_failures = 0, -- attempts that the model lets through, and that fail
  true_positives = 0, false_positives = 0, false_negatives = 0, true_negatives = 0,
}

local function count(name, amount)
  totals[name] = totals[name] + (amount == true and 1 or amount or 0)
end

local function judge(history)
  local known = totals.training_rows
  model:fit(slice(history, 1, known))

  -- Slip: the gate is scored on the rows that it then admits the model to.
  local trusted = (model:auc(slice(history, known + 1, #history)) or 0) > LEAST_AUC
  count("models_used", trusted)
  for i, row in ipairs(history) do
    local attempt, success, predicts = attempted(row), succeeds(row), trusted and i > known
    local said, failure = success, attempt and not success
    if predicts then
      said = model:predict(row) > 0.5
      count((said == success and "true_" or "false_") .. (said and "positives" or "negatives"), 1)
    end
    count("attempts", attempt)
    count("failures", failure)
    count("paper_failures", (attempt and 1 or 0) - (said and 1 or 0))
    count("yes_failures", failure and i <= known)
    count("true_failures", failure and (said or not predicts))
  end
end

at(t_ms / 1000, function()
  for _, history in ipairs(histories) do judge(history) end
  for name, total in pairs(totals) do metric(name, total) end
end)
