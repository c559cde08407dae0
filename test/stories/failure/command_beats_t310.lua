-- At 5 s B comes 10 dB above A, which starts T310. The time-to-trigger sets when the command comes.
local function command_at(command_ms, kind)
  setting {
    B = steps(-100, 5, -70),
    a3 = { ttt_ms = command_ms - 50 - 5000 },
    handover = { kind = kind },
    link_failure = { out_window_ms = 0 },
    duration_s = 7,
  }
end

story("A command before the expiry saves the link", KINDS, function(kind)
  command_at(5900, kind)
  expect("SELECT t_ms, kind FROM events WHERE kind GLOB 't310*'",
    "5000|t310_start; %d|t310_stop", 5900 + (kind == "daps" and 38 or WAIT_MS[kind]))
  expect("SELECT command_ms, complete_ms, target, outcome FROM handovers", "5900|%d|2|success", 5940 + WAIT_MS[kind])
  expect("SELECT count(*) FROM failures", 0)

  -- TR 36.839 needs to know that T310 was running.
  expect("SELECT t310_running, round(source_sinr_db), round(target_sinr_db) FROM handovers", "1|-10|10")
end)

story("A command that comes with the expiry, or after it, is too late", { 6000, 6001 }, function(command_ms)
  command_at(command_ms, "basic")
  expect("SELECT command_ms, outcome, cause FROM handovers", "|failed|t310")
  expect("SELECT t_ms, class, state, recovered_ms, recovered_cell FROM failures", "6000|too_late|2|6250|2")
end)

story("T310 does not start during execution, and on the target only after a whole window", function()
  setting { B = steps(-100, 1, -75), C = steps(-120, 1.22, -60), policy = policy.none {}, duration_s = 2 }
  at(1.16, function() phone:handover(B) end)
  expect("SELECT t_ms FROM events WHERE kind = 't310_start'", 1250 + 200)
end)
