-- TR 38.901's large-scale calibration, urban micro. Try freq_ghz=6 and 30.
local calibration = include("../lib/calibration.lua")
local cells = calibration.cells(pathloss.umi { transition_m = 0 }, { 44, 35 })

cells.z_m, cells.downtilt_deg, cells.isd_m = 10, 12, 200
calibration.urban(cells, 10)
