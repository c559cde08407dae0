-- TR 38.901's large-scale calibration, indoor open office. Try freq_ghz=6 and 30.
local calibration = include("../lib/calibration.lua")
local cells = calibration.cells(pathloss.indoor { office = "open", transition_m = 0 }, { 24, 24 })

cells.z_m, cells.downtilt_deg, cells.isd_m = 3, 20, 20
cells.columns, cells.rows, cells.x_m, cells.y_m = 6, 2, 10, 15
cells.azimuth_deg = 60 -- 30 degrees from the long wall
layout.grid(cells)

placement.uniform {
  count = param("ues", 360),
  area = area.rectangle { x_max_m = 120, y_max_m = 50 },
  z_m = 1,
  receive_antennas = 1,
}
