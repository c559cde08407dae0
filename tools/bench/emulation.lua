-- One download over 5 MHz of LTE, with a handover every 4 s. emulation.sh runs it.
carrier { bandwidth_mhz = 5 }

local function levels(first, second)
  local points = { { 0, first } }
  for t = 3, 19, 4 do
    points[#points + 1] = { t, first }
    points[#points + 1] = { t + 0.4, second }
    first, second = second, first
  end
  return { levels = points }
end

cell(levels(-80, -95))
cell(levels(-95, -80))
ue { traffic = param("ends", "emulated") == "tcp" and traffic.tcp { congestion = "cubic" } or traffic.emulated {} }

downlink { core_ms = 10, queue_packets = 100 }
measurement { sample_ms = 10, period_ms = 10, filter_k = 0 }
handover { forwarding = param("forwarding", "lossless"), preparation_ms = 20, execution_ms = 50 }
link_failure { lose_signalling = false }
simulation { duration_s = 25, policy = policy.a3 { offset_db = 1, hysteresis_db = 0, ttt_ms = 0 } }
