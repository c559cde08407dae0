-- EN-DC. LTE cells A, B and C are 1 to 3, and the NR cells are 4 and 5.

local first, second

local function en_dc(changes)
  local lte = carrier { rate = changes.lte_rate }
  local nr = carrier(changes.nr or { rat = "nr", freq_mhz = 3500, bandwidth_mhz = 100, interference_db = -100 })

  for _, name in ipairs { "A", "B", "C" } do
    changes[name] = with(changes[name] or {}, { carrier = lte })
  end
  changes.measurement = changes.measurement or { gaps = false }
  setting(changes)
  first = cell(with(changes.first or steps(-90), { carrier = nr }))
  second = cell(with(changes.second or steps(-130), { carrier = nr }))
  dual_connectivity(with({ carriers = { nr } }, changes.dual or {}))
end

local function calling(settings)
  return { traffic = traffic.cbr(with({ bytes = 100, interval_ms = 20 }, settings or {})) }
end

local MMWAVE = { rat = "mmwave" }
local CHANGES = "SELECT kind, source, target, outcome FROM secondary_changes"
local TIMES = "SELECT report_ms, command_ms, complete_ms FROM secondary_changes WHERE kind = '%s'"
local SPOILT = "SELECT count(*) FROM failures"

-- The budget to the first preamble is 20 + 20 + 20 + 2 + 20 ms, or 20 more in FR2. Then come the
-- response and the completion, in 11 ms.
story("B1 adds a PSCell", { { nil, 93 }, { MMWAVE, 113 } }, function(case)
  en_dc { nr = case[1], first = steps(-110, 1, -90) }
  expect(CHANGES, "scg_add||4|success")
  expect(TIMES:format("scg_add"), "1160|1210|%d", 1210 + case[2])
  expect("SELECT count(*) FROM handovers", 0)
end)

story("Under NR it is A4, and RRC is 4 ms quicker", function()
  local low, high = carrier { rat = "nr" }, carrier { rat = "nr", freq_mhz = 3500 }

  setting { A = { carrier = low }, B = { carrier = low }, C = { carrier = low }, measurement = { gaps = false } }
  cell(with(steps(-90), { carrier = high }))
  dual_connectivity { carriers = { high } }
  expect("SELECT event, execution_ms FROM secondary_changes", "a4|89")
end)

story("Gaps are open only until then", function()
  en_dc { measurement = {} }
  expect("SELECT t_ms, kind FROM events WHERE kind LIKE 'gaps%'", "0|gaps_start; 530|gaps_stop")
end)

story("A stronger NR cell is never the PCell", function()
  en_dc { first = steps(-50), ue = { cell = nil }, A = steps(-80, 1, -150), B = steps(-100, 1, -150, 3, -90),
    C = steps(-150) }
  expect("SELECT DISTINCT cell FROM samples WHERE cell NOT NULL ORDER BY 1", "1; 2")
end)

story("A3 changes it, and A2 releases it", function()
  en_dc { first = steps(-90, 3, -130), second = steps(-130, 1, -85, 3, -118) }
  expect(CHANGES, "scg_add||4|success; scg_change|4|5|success; scg_release|5||success")
  expect(TIMES:format("scg_change"), "1160|1210|1303")
  expect(TIMES:format("scg_release"), "3160|3174|3174")
end)

-- A packet takes 1 + 3 ms and a slot through LTE. One that is sent 20 ms before the next that can go
-- has waited no more than the change.
story("A change pauses an SCG bearer, and no other", { "mcg", "scg", "split" }, function(bearer)
  en_dc { second = steps(-130, 1, -85), ue = calling { bearer = bearer }, lte_rate = rate.shannon {} }
  expect("SELECT dropped FROM flows", 0)
  holds("SELECT max(delivered_ms - sent_ms) %s FROM packets WHERE sent_ms > 1000",
    bearer == "scg" and "BETWEEN 93 - 20 AND 93 + 5" or "< 10")
  expect("SELECT count(*) FROM stalls JOIN secondary_changes USING (attempt)", bearer == "mcg" and 0 or 1)
end)

story("A handover keeps the secondary node, and both groups pause", function()
  en_dc { B = steps(-100, 1, -75), ue = calling() }
  expect("SELECT execute_ms, complete_ms FROM handovers", "1210|1250")
  expect("SELECT source, target, execute_ms, complete_ms FROM secondary_changes WHERE kind = 'scg_keep'",
    "4|4|1210|1275")
  expect("SELECT count(*) FROM packets WHERE delivered_ms BETWEEN 1211 AND 1250", 0)
  expect("SELECT dropped FROM flows", 0)
end)

story("A change of PSCell that is under way is completed after it", { 0.98, 1.01 }, function(at_s)
  en_dc { B = steps(-100, 1, -75), second = steps(-130, at_s, -85) }
  expect("SELECT kind, source, target, complete_ms FROM secondary_changes WHERE attempt > 1", "scg_change|4|5|1275")
end)

story("A handover can release the SCG, as DAPS must",
  { { dual = { keep_on_handover = false } }, { handover = { kind = "daps" } } },
  function(changes)
    en_dc(with({ B = steps(-100, 1, -75), ue = calling() }, changes))
    expect("SELECT kind, event FROM secondary_changes", "scg_add|b1; scg_release|handover; scg_add|b1")
    expect("SELECT dropped FROM flows", 0)
  end)

-- 10 ms of RRC in place of 20.
story("A prepared candidate needs no report when it is due", function()
  en_dc { first = steps(-108, 1, -90), second = steps(-130, 2, -91, 3, -80), dual = { conditional = true } }
  expect("SELECT kind, report_ms, trigger_ms, execution_ms FROM secondary_changes",
    "scg_add|160|1160|83; scg_change|2160|3160|83")
end)

story("A full cell rejects the addition", function()
  en_dc { first = with(steps(-90), { max_ues = 0 }), duration_s = 0.3 }
  expect("SELECT outcome, cause FROM secondary_changes", "rejected|admission")
end)

story("The next cell is then asked", function()
  en_dc { first = with(steps(-90), { max_ues = 0 }), second = steps(-100), duration_s = 0.6 }
  expect(CHANGES, "scg_add||4|rejected; scg_add||5|success")
end)

story("An addition that runs out of time is an SCG failure", function()
  en_dc { first = steps(-90, 0.22, -150), ue = calling() }
  expect("SELECT kind, outcome, cause FROM secondary_changes", "scg_add|failed|t304; scg_failure|failed|t304")
  expect("SELECT execute_ms FROM secondary_changes WHERE kind = 'scg_failure'", 210 + 1000)
  expect(SPOILT, 0)
end)

-- FR2's window is wholly bad 1.6 s into the blockage, and T310 runs for 1 s. The master hears of the
-- outage within 20 ms, and packets come every 20 ms. Without that report they wait for the failure.
local STALLS = {
  { {}, "am", 20, 20 + 20 + 10 },
  { { outage_report = false }, "am", 2600, 2600 + 20 + 10 },
  { { outage_report = false }, "um", 20 + 40, 20 + 20 + 40 + 10 },
}

story("A blocked PSCell is one SCG failure, and the call goes on through the MCG", STALLS, function(case)
  en_dc { nr = MMWAVE, first = steps(-90, 2, -150, 5, -90), second = steps(-160), dual = case[1],
    ue = calling { rlc = case[2] }, lte_rate = rate.shannon {}, duration_s = 7 }
  expect(CHANGES, "scg_add||4|success; scg_failure|4||failed; scg_add||4|success")
  expect("SELECT execute_ms, cause FROM secondary_changes WHERE kind = 'scg_failure'", "4600|t310")
  expect(SPOILT, 0)
  expect("SELECT count(*) FROM events WHERE kind LIKE 'reestablishment%'", 0)
  expect("SELECT DISTINCT cell FROM packets WHERE sent_ms BETWEEN 2100 AND 5000", 1)
  expect("SELECT DISTINCT cell FROM packets WHERE sent_ms BETWEEN 5400 AND 6900", 4)
  holds("SELECT stall_ms BETWEEN %d AND %d FROM stalls", case[3], case[4])
  holds("SELECT dropped <= %d FROM flows", case[2] == "am" and 0 or 2)
  expect("SELECT no_data_ms FROM ues", 0)
end)

story("If reports go through the MCG, A2 releases it first", function()
  en_dc { nr = MMWAVE, first = steps(-90, 2, -150), second = steps(-160), dual = { srb3 = false } }
  expect(CHANGES, "scg_add||4|success; scg_release|4||success")
end)

story("With a real anchor the UE changes LTE cell on the way, falls back to it, and returns", function()
  en_dc { nr = MMWAVE, A = steps(-85, 3, -90), B = steps(-90, 3, -85), first = steps(-90, 5, -150, 7, -90),
    second = steps(-160), ue = calling(), link_failure = { lose_signalling = true }, measurement = {},
    duration_s = 12 }
  expect("SELECT event, source, target, outcome FROM handovers", "a3|1|2|success")
  expect("SELECT DISTINCT cell FROM packets WHERE sent_ms BETWEEN 5100 AND 6900", 2)
  expect("SELECT DISTINCT cell FROM packets WHERE sent_ms BETWEEN 11000 AND 11900", 4)
  expect(SPOILT, 0)
  expect("SELECT dropped FROM flows", 0)
end)

story("A policy that names an NR cell has it made the PSCell", function()
  en_dc { nr = MMWAVE, dual = { rules = false }, policy = policy.lua {
    triggers = { { event = "b1", threshold_dbm = -100 } }, decide = function(report) return report.neighbours[1] end } }
  expect("SELECT kind, event, target FROM secondary_changes", "scg_add|b1|4")
end)

-- The PCell's window of 200 ms is wholly bad at 4 s, so T310 expires at 5 s.
local function failing(changes)
  en_dc(with({ A = steps(-80, 3.8, -150), policy = policy.none {}, duration_s = 7,
    ue = calling { bearer = "scg" } }, changes))
end

story("The master answers through the SCG with a handover", function()
  failing {}
  expect("SELECT source, target, report_ms, decision_ms, command_ms, outcome FROM secondary_changes "
    .. "WHERE kind = 'mcg_recovery'", "1|2|5000|5002|5052|success")
  expect("SELECT event, complete_ms FROM handovers", "recovery|5092")
  expect("SELECT t_ms, class, lost_ms, recovered_ms FROM failures", "5000|too_late|5052|5092")
  expect("SELECT count(*) FROM events WHERE kind = 't311_start'", 0)
  holds("SELECT max_gap_ms < 40 + 20 + 10 AND dropped = 0 FROM flows")
end)

story("If it never answers, re-establishment starts when T316 expires", function()
  failing { handover = { preparation_ms = 2000 } }
  expect("SELECT t_ms, kind FROM events WHERE kind IN ('t310_expiry', 't316_expiry', 'reestablishment_request')",
    "5000|t310_expiry; 5500|t316_expiry; 5500|reestablishment_request")
  expect("SELECT kind, outcome, cause FROM secondary_changes WHERE attempt > 1 AND kind != 'scg_add'",
    "mcg_recovery|failed|t316; scg_release|success|")
end)

story("Without fast recovery it starts at once", function()
  failing { dual = { mcg_recovery = false } }
  expect("SELECT t_ms FROM events WHERE kind = 'reestablishment_request'", 5000)
end)

story("As it does when the SCG fails too", function()
  failing { handover = { preparation_ms = 2000 }, first = steps(-90, 4, -150), second = steps(-160) }
  expect("SELECT t_ms FROM events WHERE kind = 'reestablishment_request'", 5200)
end)

story("The script takes the SCG over from the rules", function()
  en_dc { second = steps(-100) }
  at(1, function() phone:add_secondary(second) end)
  at(2, function() phone:release_secondary(phone:pscell()) end)
  at(3, function() phone:release_secondary(first) end)
  expect(CHANGES, "scg_add||4|success; scg_change|4|5|success; scg_release|5||success")
end)

story("A small uplink keeps to its primary path, and a full buffer takes both", { "mcg", "scg" }, function(path)
  en_dc { dual = { uplink_path = path }, duration_s = 2, ue = { traffic = {
    traffic.cbr { direction = "uplink", bytes = 100, interval_ms = 20, stop_s = 1 },
    traffic.cbr { direction = "uplink", bytes = 1500, interval_ms = 0.15, start_s = 1 } } } }
  expect("SELECT DISTINCT cell FROM packets WHERE flow = 1 AND sent_ms > 400", path == "mcg" and 1 or 4)
  expect("SELECT DISTINCT cell FROM packets WHERE flow = 2 AND fate = 'delivered' ORDER BY 1", "1; 4")
end)
