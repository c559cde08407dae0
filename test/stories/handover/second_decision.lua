-- A handover to B begins at 2 s, and C is asked for meanwhile. Each admits one UE.
local ONE_PLACE = with(steps(-82), { max_ues = 1 })

story("The second choice is refused, and nothing stays reserved", { "basic", "rachless", "daps" }, function(kind)
  local function decide(report)
    return report.ue == phone and ({ [2000] = B, [2020] = C, [3000] = A })[report.t_ms]
  end

  setting { B = ONE_PLACE, C = ONE_PLACE, policy = policy.lua { decide = decide }, handover = { kind = kind } }

  local second, third = ue { cell = A }, ue { cell = A }

  at(4, function() second:handover(B) third:handover(C) end)
  expect("SELECT t_ms, peer, detail FROM events WHERE kind = 'handover_refused'", "2020|3|busy")
  expect("SELECT sum(refused_handovers) FROM ues", 1)
  expect("SELECT ue, target, complete_ms FROM handovers", "1|2|2090; 1|1|3090; 2|2|4090; 3|3|4090")
end)

-- While each message is on its way, up to the completion at 2090 ms, and then just after it.
story("It is refused until the first is complete", { 2000, 2030, 2045, 2060, 2083, 2089, 2091 }, function(asked_ms)
  setting { B = ONE_PLACE, C = ONE_PLACE, policy = policy.none {} }
  at(2, function() phone:handover(B) end)
  at(asked_ms / 1000, function() phone:handover(C) end)
  expect("SELECT target FROM handovers", asked_ms < 2090 and "2" or "2; 3")
end)

story("Under conditional handover both are prepared, and the unused one is released", function()
  setting {
    A = steps(-80, 3, -90), B = ONE_PLACE, C = ONE_PLACE,
    policy = policy.lua { decide = function(report) return ({ [2000] = B, [2020] = C })[report.t_ms] end },
    handover = { kind = "conditional" },
  }
  expect("SELECT target, execute_ms FROM handovers", "2|3000")
  expect("SELECT t_ms, peer FROM events WHERE kind = 'candidate_release'", "3040|3")
end)
