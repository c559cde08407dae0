-- A square town of 100 km², with `buildings` of any number and three-sector sites above them.
local SIDE_M = param("side_m", 10000)
local across = math.floor(math.sqrt(param("buildings", 100000)))
local plot_m = SIDE_M / across

local boxes = {}
for i = 0, across * across - 1 do
  local x_m, y_m = (i % across + 0.2 * math.random()) * plot_m, (i // across + 0.2 * math.random()) * plot_m
  boxes[i + 1] = { x_m, y_m, x_m + 0.6 * plot_m, y_m + 0.6 * plot_m, 6 + 18 * math.random() }
end
buildings { boxes = boxes }

carrier { pathloss = param("model", "buildings") }
local town = area.rectangle { x_max_m = SIDE_M, y_max_m = SIDE_M }
for _ = 1, param("sites", 300) do
  layout.hex {
    sites = 1, sectors = param("sectors", 3), x_m = SIDE_M * math.random(), y_m = SIDE_M * math.random(), z_m = 30,
  }
end
placement.uniform { area = town, count = param("ues", 200), mobility = mobility.random_direction { speed_mps = 15 } }
link_failure { enabled = false }
simulation { duration_s = 0, policy = "none" }
