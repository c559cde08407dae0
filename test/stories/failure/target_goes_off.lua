-- B leads from 1 s, so it is reported at 1160 ms and the command comes at 1210 ms.
local function b_is_off(from_s, until_s, changes)
  setting(with({ B = steps(-100, 1, -75), handover = { t304_ms = 200 } }, changes or {}))
  at(from_s, function() B:off() end)
  if until_s then
    at(until_s, function() B:on() end)
  end
end

-- Before the command, and then before each message of the random access.
story("T304 ends the handover, and a later one works", { 1.19, 1.211, 1.243 }, function(off_s)
  b_is_off(off_s, 3)
  expect("SELECT t_ms, cell, cause, class, recovered_ms, recovered_cell FROM failures", "1410|2|t304|too_early|1660|1")
  expect("SELECT command_ms, outcome, cause, interruption_ms FROM handovers", "1210|failed|t304|450; 3210|success||40")

  -- The time spent on the failed access is outage; that of the later success is not.
  expect("SELECT outage_ms, no_data_ms FROM ues", "450|490")
end)

-- The completion is due at 1250 ms, and is repeated every 10 ms.
story("After random access T304 stays stopped, and RLC ends the handover", function()
  b_is_off(1.249, nil, { handover = { t304_ms = 100, max_retransmissions = 16 } })
  expect("SELECT kind FROM events WHERE kind GLOB 't304*' OR kind GLOB 'rlc*'", "t304_start; t304_stop; rlc_failure")
  expect("SELECT t_ms, cell, cause, class, no_data_ms FROM failures", "1410|2|rlc|too_early|450")
  expect("SELECT failures, state3_failures FROM tr36839", "1|1")
  explains(1.3, "RLC gave up at 1.41 s")
end)

story("A completion may get through after T304 would have expired", function()
  b_is_off(1.249, 1.395, { handover = { t304_ms = 100 } })
  expect("SELECT outcome, complete_ms FROM handovers", "success|1400")
end)

story("The UE recovers on the best cell, even if that is not its source", function()
  b_is_off(1.211, nil, { C = steps(-120, 1.3, -70) })
  expect("SELECT t_ms, class, recovered_cell FROM failures", "1410|wrong_cell|3")
end)

story("A target that is off when it is asked rejects, and service goes on", function()
  b_is_off(1.165)
  expect("SELECT outcome, cause FROM handovers", "rejected|cell_off")
  expect("SELECT connected_ms, outage_ms FROM ues", "5000|0")
end)

story("A failed handover gives back its place in the target", function()
  b_is_off(1.211, 3, { B = with(steps(-100, 1, -75), { max_ues = 1 }) })
  expect("SELECT outcome FROM handovers", "failed; success")
end)
