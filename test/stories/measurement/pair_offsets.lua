-- B gains 1 dB a second on A and C, which are level. Off + Hys is 3 dB, as is a candidate's lead.
local function ramp(changes)
  setting(with({ B = { levels = { { 0, -80 }, { 100, 20 } } }, C = steps(-80), duration_s = 6 }, changes or {}))
end

story("An offset belongs to its directed pair", function()
  ramp()
  ue { cell = C }
  A:set_offset(B, 2)
  expect("SELECT source, target, entered_ms FROM handovers", "1|2|1010; 3|2|3010")
  expect("SELECT t_ms, cell, neighbour, offset_db FROM offsets", "0|1|2|2")
  explains(0.5, "needs a lead for cell 2 over 1 dB (offset 2, hysteresis 1, cell and carrier offsets -2)")
end)

story("The reverse pair's offset, and another neighbour's, do not count", function()
  ramp()
  B:set_offset(A, -2)
  A:set_offset(C, 2)
  expect("SELECT target, entered_ms FROM handovers", "2|3010")
end)

story("It adds to the neighbour's own offset", function()
  ramp { B = { levels = { { 0, -80 }, { 100, 20 } }, cio_db = 1 } }
  A:set_offset(B, -2)
  expect("SELECT entered_ms FROM handovers", "4010")
end)

story("It moves a candidate's execution condition", { "conditional", "ltm" }, function(kind)
  ramp { handover = { kind = kind }, policy = policy.a3 {} }
  A:set_offset(B, 2)
  expect("SELECT target, condition_ms FROM handovers WHERE outcome = 'success'", "2|1010")
end)

story("A change holds from its instant, and only changes are recorded", function()
  setting { B = with(steps(-90), { channel = 1 }) }
  at(1, function() A:set_offset(B, 5) end)
  at(1.5, function() A:set_offset(B, 5) end)
  at(2, function()
    B:set_offset(A, -14)
    A:set_offset(B, A:offset(B) + 9)
  end)
  expect("SELECT entered_ms FROM handovers", "2000")
  expect("SELECT t_ms, cell, offset_db FROM offsets", "1000|1|5; 2000|2|-14; 2000|1|14")
  explains(0.5, "over 3 dB (offset 2, hysteresis 1)")
  explains(1.5, "over -2 dB")
end)
