-- B gains 1 dB a second on A. The inequality is strict, so a lead that is needed at a whole second
-- is first seen one sample later.
local offsets = {
  { needed_db = 3 },
  { needed_db = 1, B = { cio_db = 2 } },
  { needed_db = 5, B = { cio_db = -2 } },
  { needed_db = 5, A = { cio_db = 2 } },
  { needed_db = 3, C = { cio_db = 2 } },
  { needed_db = 4, a3 = { offset_db = 0, hysteresis_db = 4 } },
  { needed_db = 1, a3 = { offset_db = -1, hysteresis_db = 2 } },
}

story("Every offset moves the report by its own size", offsets, function(case)
  local entered_ms = 1000 * case.needed_db + 10

  setting(with(case, { B = with({ levels = { { 0, -80 }, { 100, 20 } } }, case.B or {}), duration_s = 6 }))
  expect("SELECT entered_ms, report_ms, target FROM handovers", "%d|%d|2", entered_ms, entered_ms + 160)
end)

-- Around what 8 and 16 bits hold of milliseconds, and 32 bits of nanoseconds.
story("Any time-to-trigger is honoured", { 0, 7, 256, 2148, 4295, 32768, 65536, 70000 }, function(ttt_ms)
  setting { B = steps(-100, 1, -75), a3 = { ttt_ms = ttt_ms }, duration_s = ttt_ms / 1000 + 2 }
  expect("SELECT report_ms FROM handovers", 1000 + ttt_ms)
end)
