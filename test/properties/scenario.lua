-- A random scenario, which the run's seed fixes. It is small, quick, and hard on the procedure.
-- luacheck: globals random_scenario

local function chance(share) return math.random() < share end
local function pick(...) return (select(math.random(select("#", ...)), ...)) end
local function between(low, high) return low + (high - low) * math.random() end
local function one_of(list) return list[math.random(#list)] end
local function maybe(share, value) return chance(share) and value or nil end

local DURATION_S = 4

-- Often on a tick, so that things happen at one instant.
local function moment() return pick(between(0, DURATION_S), math.random(0, DURATION_S * 25) / 25) end

local function delay(most_ms)
  return pick(nil, 0, 10, between(0, most_ms), distribution.uniform { min_ms = 0, max_ms = most_ms },
    distribution.exponential { mean_ms = most_ms / 2 })
end

local function jumping_levels()
  local levels, t_s = { { 0, between(-110, -70) } }, 0
  while t_s < DURATION_S do
    t_s = t_s + pick(0, 0, between(0, 1.5))
    levels[#levels + 1] = { t_s, pick(-150, between(-125, -70), between(-90, -70)) }
  end
  return levels
end

-- Over 100 sites, so that the far ones are scanned. A scripted cell would prevent that.
local function make_city(band)
  return layout.hex {
    carrier = band, sites = pick(127, 217), sectors = pick(1, 1, 2), isd_m = pick(20, 100), wrap = chance(0.5),
    z_m = 10, max_ues = maybe(0.2, 1), antenna = maybe(0.4, pick(antenna.beams {}, antenna.array {})),
  }
end

local function make_cells()
  local cells, bands, scripted = {}, {}, pick(0, 0.5, 1)
  local is_city = chance(0.05)
  for _ = 1, pick(1, 1, 2, 3, 4) do
    local rat = pick("lte", "nr", "mmwave")
    local band = carrier {
      rat = rat, freq_mhz = rat == "mmwave" and 28000 or between(700, 3500),
      bandwidth_mhz = rat == "mmwave" and 100 or 10, pathloss = pick("log_distance", "log_distance", "umi"),
      shadowing = maybe(0.5, shadowing.map { decorrelation_m = 20 }),
      interference = pick("full", "load"), interference_db = pick(0, -20),
      rate = maybe(0.25, pick("shannon", "cqi")), tdd_pattern = maybe(0.2, pick("DU", "DDDSUUDDDD")),
      scheduler = pick("proportional_fair", "round_robin", "deadline"), layers = pick(1, 2, 4),
      fading = maybe(0.1, pick("rayleigh", "blockage")),
    }
    bands[#bands + 1] = { carrier = band, is_lte = rat == "lte" }
    if is_city and #bands < 4 and chance(0.7) then
      local city = make_city(band)
      table.move(city, 1, #city, #cells + 1, cells)
    end
    for _ = 1, pick(1, 2, 3, 5, 24) do
      cells[#cells + 1] = cell {
        carrier = band, x_m = between(0, 400), y_m = between(0, 400), channel = pick(0, 0, 1),
        levels = maybe(is_city and 0 or scripted, jumping_levels()), max_ues = maybe(0.3, math.random(0, 2)),
        antenna = maybe(0.1, antenna.beams {}), cio_db = maybe(0.2, between(-6, 6)),
      }
    end
  end
  return cells, bands
end

local function any_rules(carriers)
  local add_dbm = pick(-105, -130, -85)
  return { carriers = carriers, rules = chance(0.9), add_dbm = add_dbm, release_dbm = add_dbm - pick(0, 10, 50),
    change_offset_db = pick(0, 3), ttt_ms = pick(0, 160) }
end

-- Returns whether a carrier's cells can be secondary ones. The first is never the SCG's.
local function set_secondaries(bands)
  local aggregated, dual, listed, of_rat = {}, {}, {}, { [true] = 0, [false] = 0 }
  for _, band in ipairs(bands) do
    of_rat[band.is_lte] = of_rat[band.is_lte] + 1
  end
  for i, band in ipairs(bands) do
    if of_rat[band.is_lte] > 1 and chance(0.6) then
      aggregated[#aggregated + 1], listed[band.carrier.id] = band.carrier, true
    end
    if i > 1 and not band.is_lte and chance(0.7) then
      dual[#dual + 1], listed[band.carrier.id] = band.carrier, true
    end
  end

  local ca, dc = any_rules(aggregated), any_rules(dual)
  ca.same_site, ca.processing_ms, ca.deactivation_ms = chance(0.1), delay(50), pick(0, 20, 320)
  dc.bearer, dc.uplink_path = pick("mcg", "scg", "split", "split"), pick("mcg", "scg")
  dc.uplink_split_bytes, dc.xn_ms, dc.t316_ms = pick(0, 51200), pick(0, 2), pick(0, 50, 500)
  dc.preparation_ms, dc.execution_ms = maybe(0.3, delay(100)), maybe(0.3, delay(100))
  for _, flag in ipairs { "outage_report", "keep_on_handover", "srb3", "mcg_recovery" } do
    dc[flag] = chance(0.7)
  end
  dc.conditional = chance(0.3)
  carrier_aggregation(ca)
  dual_connectivity(dc)
  return listed
end

local function flow()
  local model = pick("cbr", "poisson", "fluid", "full_buffer")
  local settings = { start_s = maybe(0.3, between(0, 1)), stop_s = maybe(0.3, between(1, DURATION_S)),
    direction = pick("downlink", "uplink"), rlc = pick("am", "um"), priority = maybe(0.3, pick(20, 100)),
    discard_ms = maybe(0.2, 50), bearer = maybe(0.3, pick("mcg", "scg", "split")) }
  if model == "fluid" then
    settings.rate_mbps = between(0.1, 30)
  elseif model ~= "full_buffer" then
    settings.bytes, settings.interval_ms = pick(40, 1500, 60000), pick(4, 20, 100)
  end
  return traffic[model](settings)
end

local function make_ues(cells)
  local ues = {}
  for i = 1, math.random(4) do
    local start_s = maybe(0.3, moment())
    ues[i] = ue {
      cell = maybe(0.2, one_of(cells)), traffic = pick(nil, { flow() }, { flow(), flow() }),
      panels = maybe(0.2, math.random(1, 3)), turn_deg_per_s = maybe(0.2, 90),
      handover_kind = maybe(0.15, pick("basic", "rachless", "conditional", "daps", "ltm")),
      power_dbm = pick(23, 23, -20), receive_antennas = pick(1, 2, 4), multi_carrier = chance(0.9),
      indoor = maybe(0.2, pick(true, "low_loss", "high_loss_r19", "car")), indoor_depth_m = maybe(0.1, between(0, 50)),
      start_s = start_s, stop_s = maybe(0.4, math.max(start_s or 0, moment())),
      mobility = mobility.random_direction {
        area = area.rectangle { x_max_m = 400, y_max_m = 400 }, speed_mps = pick(1, 40, 200),
      },
    }
  end
  if #ues < 4 and chance(0.1) then
    ues[#ues + 1] = placement.uniform {
      count = 1, indoor_share = 0.8, max_floors = pick(1, 8), traffic = flow(),
      area = area.rectangle { x_max_m = 400, y_max_m = 400 },
    }[1]
  end
  return ues
end

local function any_trigger()
  local settings = pick({ event = "periodic" }, { event = "a3", offset_db = between(-10, 5) },
    { event = pick("a1", "a2", "a4", "b1"), threshold_dbm = between(-110, -70) },
    { event = "a3", serving = "pscell" }, { event = "a2", serving = "pscell", threshold_dbm = -80 },
    { event = pick("a5", "b2"), threshold_dbm = -80, threshold2_dbm = -100 })
  if settings.event ~= "periodic" then
    settings.ttt_ms, settings.report_on_leave = pick(0, 40, 160), chance(0.3)
  end
  settings.report_interval_ms = pick(0, 120)
  return settings
end

local function any_policy(cells)
  local function decide(report)
    if chance(0.1) then
      report.ue:configure(math.random(3), maybe(0.8, any_trigger()))
    end
    return pick(nil, one_of(cells), report.neighbours[1], report.neighbours[2])
  end
  return pick(policy.a3 { offset_db = between(-6, 4), ttt_ms = pick(0, 40, 160) }, policy.a3 {},
    policy.a2a4 {}, policy.strongest {}, policy.none {},
    policy[pick("gap_assisted", "gap_oracle", "partially_blind")] {
      a2_dbm = -85, a1_dbm = -80, retry_ms = pick(1, 700) },
    policy.lua { triggers = { any_trigger(), any_trigger() }, decide = decide }, policy.lua { decide = decide })
end

local function set_procedure()
  local settings = {
    kind = pick("basic", "rachless", "conditional", "daps", "ltm"),
    forwarding = pick(true, false, "seamless"), t304_ms = pick(1, 50, 200, 1000),
    report_delay_ms = maybe(0.4, delay(50)), processing_ms = delay(30), status_report = chance(0.7),
    forward_ms = delay(100), path_switch_ms = delay(500),
    cell_switch_ms = delay(50), max_candidates = pick(1, 2, 8), recovery = chance(0.8),
    execute_offset_db = pick(-3, 3, 30), execute_ttt_ms = pick(0, 80),
  }
  local totals, parts = { "preparation_ms", "execution_ms" },
    { "request_ms", "acknowledge_ms", "command_ms", "preamble_ms", "response_ms", "complete_ms" }
  local instant = chance(0.1)
  for _, name in ipairs(pick(totals, parts, {}, {})) do
    settings[name] = instant and 0 or delay(100)
  end
  settings.conditional_ltm, settings.synchronised_candidates = maybe(0.3, true), maybe(0.3, 0)
  handover(settings)
  link_failure {
    enabled = chance(0.9), lose_signalling = chance(0.7), n310 = pick(1, 4), n311 = pick(1, 2),
    out_window_ms = pick(0, 200), t310_ms = pick(0, 100, 1000), t312_ms = pick(nil, 0, 100),
    t311_ms = pick(0, 300, 10000), reestablish_ms = delay(300), setup_ms = delay(300),
  }
end

function random_scenario(seed)
  simulation { seed = seed }
  local cells, bands = make_cells()
  local can_be_secondary = chance(0.7) and set_secondaries(bands) or {}
  local ues = make_ues(cells)
  local function meddle()
    local phone, place = one_of(ues), one_of(cells)
    pick(function() place:off() end, function() place:on() end, function() phone:handover(place) end,
      function() return can_be_secondary[place.carrier.id] and phone:add_secondary(place) end,
      function() return can_be_secondary[place.carrier.id] and phone:release_secondary(place) end,
      function() phone:configure(math.random(3), maybe(0.8, any_trigger())) end)()
  end

  set_procedure()
  measurement {
    sample_ms = pick(10, 40), period_ms = pick(40, 50, 200), filter_k = pick(0, 4), gaps = chance(0.5),
    error_db = pick(0, 3), s_measure_dbm = maybe(0.1, -85),
  }
  downlink { queue_packets = pick(1, 20, 10000), discard_ms = pick(nil, 5, 100), processing_ms = pick(0, 3) }
  uplink { sr_period_ms = pick(1, 10), sr_max_transmissions = pick(4, 64), configured_grant_ms = maybe(0.2, 20) }
  random_access { preambles = pick(1, 54), dedicated_preambles = pick(0, 10), max_preambles = pick(2, 10) }
  rlc { max_retransmissions = pick(1, 8) }
  drx { cycle_ms = maybe(0.15, 40), inactivity_ms = 5 }
  simulation { seed = seed, duration_s = DURATION_S, warmup_s = maybe(0.3, 1), policy = any_policy(cells) }
  for _ = 1, pick(0, 5, 40) do
    at(moment(), meddle)
  end
  if chance(0.3) then
    on(pick("event", "handover", "failure", "report", "secondary_change"), function()
      return chance(0.2) and meddle()
    end)
  end
end
