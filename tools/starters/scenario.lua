-- Cars on voice calls among seven three-sector sites.
--   hosim run starter.lua speed_kmh=90 policy.a3.ttt_ms=40
--   hosim sweep starter.lua speed_kmh=30,60,120 --policy a3,a2a4 --seeds 10 && hosim compare starter.db
--   hosim serve starter.lua
-- `hosim list` names all that a script can use, and `hosim describe layout.hex` says what one takes.

-- A param can be set on the command line, swept, tuned, or moved with a slider in `hosim serve`.
local speed_kmh = param("speed_kmh", 50, { min = 3, max = 200, step = 1, help = "The cars' speed" })
local isd_m = param("isd_m", 500, { min = 200, max = 2000, step = 50, help = "The distance between sites" })

-- The channel. Without `shadowing`, a signal depends on geometry alone.
local lte = carrier {
  rat = "lte",
  freq_mhz = 2100,
  bandwidth_mhz = 10,
  pathloss = pathloss.log_distance { exponent = 3.5 }, -- or a standard one, such as pathloss.uma {}
  shadowing = shadowing.map { site_correlation = 0.5 },
  interference = "load", -- a cell interferes only while it has data to send
}

-- The network. `cell { x_m = 0, y_m = 0 }` makes one cell, and `layout.file` reads a site list.
layout.hex { carrier = lte, sites = 7, isd_m = isd_m, wrap = true, azimuth_deg = 30, downtilt_deg = 12 }

-- The users. `ue { ... }` makes one, and `placement.file` reads their movement.
placement.uniform {
  count = 10,
  mobility = mobility.random_direction { speed_mps = speed_kmh / 3.6 },
  traffic = traffic.cbr { bytes = 100, interval_ms = 20 },
}

-- How UEs measure, and how a handover goes once it is decided.
measurement { period_ms = 200, filter_k = 4 }
handover { kind = "basic", preparation_ms = 50 }

-- Who decides. `policy.lua` takes a function of your own, and `hosim new plugin` starts one in C.
simulation {
  duration_s = 60,
  policy = policy.a3 { offset_db = 2, hysteresis_db = 1, ttt_ms = 160 },
}

-- A script can hear any topic of `hosim list topic`, and add figures of its own to the trace.
on("handover", function(h)
  if h.outcome == "success" and h.report_ms then -- some policies move a UE without a report
    metric("report_to_complete_ms", h.complete_ms - h.report_ms, h.ue)
  end
end)
