-- Mukhtar and others' dense 5G network: 7 macro and 12 small cells on one carrier, whose
-- interference follows their load. See doc/papers/dense.md.
local users = param("users", 900)
local STEP_MS = 100

local nr = carrier {
  rat = "nr", freq_mhz = 3500, bandwidth_mhz = 98.28, subcarrier_khz = 30, resource_blocks = 273,
  noise_figure_db = 7,
  rate = rate.shannon { attenuation = 0.75, max_bps_hz = 7.4, min_sinr_db = -8 },
  interference = "load", min_load = 0.1,
  load_filter_ms = -STEP_MS / math.log(1 - 0.1), -- each step has the weight 0.1
}

local macro = {
  z_m = 25, power_dbm = 46, antenna = antenna.isotropic { gain_dbi = 8 },
  pathloss = pathloss.uma { los = false },
  shadowing = shadowing.map { sigma_db = 6, decorrelation_m = 50 },
}
local small = {
  z_m = 10, power_dbm = 33, antenna = antenna.isotropic { gain_dbi = 5 },
  pathloss = pathloss.umi { los = false },
  shadowing = shadowing.map { sigma_db = 7.82, decorrelation_m = 13 },
}

local function ring(kind, count, radius_m, first_deg)
  for i = 0, count - 1 do
    local angle = math.rad(first_deg + 360 * i / count)
    kind.carrier, kind.x_m, kind.y_m = nr, radius_m * math.cos(angle), radius_m * math.sin(angle)
    cell(kind)
  end
end

ring(macro, 1, 0, 0)
ring(macro, 6, 500, 0)
ring(small, 6, 289, 30)
ring(small, 6, 577, 30)

local square = area.rectangle { x_min_m = -600, x_max_m = 600, y_min_m = -600, y_max_m = 600 }
local roaming = mobility.random_waypoint { min_speed_mps = 1, max_speed_mps = 20, max_pause_s = 30 }

-- What cannot be delivered at once is lost.
local function class(name, count, rate_mbps)
  placement.uniform {
    count = count, area = square, mobility = roaming, traffic_class = name, receive_antennas = 1,
    traffic = traffic.fluid { rate_mbps = rate_mbps, buffer_ms = 0 },
  }
end

local minority = math.floor(0.234 * users + 0.5)
class("embb", users - 2 * minority, 2)
class("urllc", minority, 0.5)
class("mmtc", minority, 0.05)

measurement { sample_ms = STEP_MS, period_ms = STEP_MS, error_db = 2, filter_k = 4, filter_period_ms = STEP_MS }

-- T304 leaves time for four tries at access.
handover { timing = "budget", preparation_ms = 10, full_load_ms = 10, execution_ms = 20, retry_ms = 10, t304_ms = 50 }
link_failure { out_window_ms = 0, in_window_ms = 0, indication_ms = STEP_MS, t310_ms = 1000, reestablish_ms = 500 }

-- The classifiers learn from all five user counts, whatever `users` is.
local classifier = { vary = { users = { 100, 300, 500, 700, 900 } } }

simulation {
  duration_s = 120,
  warmup_s = 5, -- for the loads to settle
  vicinity_ms = 500,
  policy = policy.rss {},
  policies = {
    policy.ohmdlnn(classifier), policy.cnn(classifier), policy.rnn(classifier), policy.lstm(classifier),
    policy.gru(classifier), policy.birnn(classifier), policy.tree(classifier), policy.clustering(classifier),
    -- At 900 users a table has had its 65,000 decisions by then.
    policy.rl { q_episode_s = 20 }, policy.qml { q_episode_s = 20, vary = classifier.vary },
  },
}
