-- Cars drive to and fro on four straight roads among seven sites.
-- Most of the shadowing is the same at each pass, so a policy can learn the place. `map` chooses it.
carrier {
  pathloss = pathloss.uma { transition_m = 10 },
  shadowing = shadowing.map { site_correlation = 0.5, repeatable = 0.8 },
  interference_db = -3,
}
layout.hex { sites = 7, wrap = true, downtilt_deg = 12 }

local duration_s, spacing_m = param("duration_s", 120), param("spacing_m", 220)
local files_route = param("files_route", false)
local HALF_ROAD_M, HEIGHT_M = 600, 1.5

-- It turns round at each end of its road.
local function shuttle(x_m, y_m, vx_mps)
  local t_s, points = 0, { { 0, x_m, y_m, HEIGHT_M } }
  repeat
    local turn_m = vx_mps > 0 and HALF_ROAD_M or -HALF_ROAD_M
    t_s = t_s + (turn_m - x_m) / vx_mps
    x_m, vx_mps = turn_m, -vx_mps
    points[#points + 1] = { t_s, x_m, y_m, HEIGHT_M }
  until t_s >= duration_s
  return mobility.waypoints { points = points }
end

for car = 1, param("cars", 40) do
  local x_m = (math.random() - 0.5) * 2 * HALF_ROAD_M
  local speed_mps = 10 + 5 * math.random()
  ue {
    mobility = shuttle(x_m, (car % 4 - 1.5) * spacing_m, car % 8 < 4 and speed_mps or -speed_mps),
    files_route = files_route,
  }
end

measurement { period_ms = 80, filter_k = 2 }
simulation {
  duration_s = duration_s,
  map_seed = param("map", 5),
  policy = policy.a3 { offset_db = 2, ttt_ms = 0 },
  policies = { policy.mro { ttt_ms = 0 } },
}
