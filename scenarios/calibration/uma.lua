-- TR 38.901's large-scale calibration, urban macro. Try freq_ghz=6 and 30.
local calibration = include("../lib/calibration.lua")
local cells = calibration.cells(pathloss.uma { transition_m = 0 }, { 49, 35 })

cells.z_m, cells.downtilt_deg, cells.isd_m = 25, 12, 500
calibration.urban(cells, 35)
