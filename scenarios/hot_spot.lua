-- A crowd gathers in one cell of seven sites, and everyone downloads.
-- `map` chooses the shadowing, and where in that cell the crowd is.
local map = param("map", 5)

carrier {
  pathloss = pathloss.uma { los = false },
  shadowing = shadowing.map { site_correlation = 0.5, repeatable = 0.8 },
  interference_db = -3,
}
layout.hex { sites = 7, wrap = true, azimuth_deg = 30, downtilt_deg = 12 }

local speed_mps = param("speed_mps", 1)

local function people(count, within)
  placement.uniform {
    count = count,
    area = within,
    mobility = mobility.random_direction { speed_mps = speed_mps },
    traffic = traffic.full_buffer {},
  }
end

local bearing = math.rad(30 + 120 * (map % 3))
people(param("others", 42))
people(param("crowd", 60), area.disc { x_m = 170 * math.sin(bearing), y_m = 170 * math.cos(bearing), radius_m = 100 })

measurement { period_ms = 80, filter_k = 2 }
simulation { duration_s = param("duration_s", 120), map_seed = map, policy = policy.a3 { offset_db = 2 } }
