-- Where stories take place: a UE on cell A, with B and C far weaker, all with scripted levels.
-- It measures every 10 ms without a filter, and no signalling is lost. A neighbour must lead by
-- over 3 dB for 160 ms; then the command takes 50 ms to come and 40 ms to carry out.
-- A candidate is used as soon as it leads, in LTM too.
-- `setting { B = { cio_db = 2 }, handover = { t304_ms = 200 } }` changes what a story needs.
-- With `error_free = true` no block is lost, so a small packet takes 1 + 3 ms and one slot of 1 ms.
-- luacheck: globals setting steps with A B C phone

-- Levels that jump: steps(-100, 1, -75) is -100 dBm until 1 s, and -75 dBm from then on.
function steps(...)
  local list = { ... }
  local levels = { { 0, list[1] } }
  for i = 2, #list, 2 do
    levels[#levels + 1] = { list[i], list[i - 1] }
    levels[#levels + 1] = { list[i], list[i + 1] }
  end
  return { levels = levels }
end

-- The first table, with the second's values in place of its own.
function with(usual, changes)
  for key, value in pairs(changes) do
    usual[key] = value
  end
  return usual
end

function setting(changes)
  local function part(name, usual)
    return with(usual, changes[name] or {})
  end

  if changes.error_free then
    carrier { rate = rate.shannon {} }
  end
  A, B, C = cell(part("A", steps(-80))), cell(part("B", steps(-100))), cell(part("C", steps(-120)))
  phone = ue(part("ue", { cell = A }))
  measurement(part("measurement", { sample_ms = 10, period_ms = 10, filter_k = 0 }))
  local procedure = part("handover", { preparation_ms = 50, execution_ms = 40 })
  procedure.execute_ttt_ms = procedure.execute_ttt_ms or (procedure.kind == "ltm" and 0 or nil)
  handover(procedure)
  link_failure(part("link_failure", { lose_signalling = false }))
  simulation {
    duration_s = changes.duration_s or 5,
    policy = changes.policy or policy.a3(part("a3", { offset_db = 2, hysteresis_db = 1, ttt_ms = 160 })),
  }
end
