-- TR 38.901's large-scale calibration (7.8.1): one drop of UEs at rest, under full load and without fading.

-- `power_dbm` is a pair: at 6 GHz, and above. Makes the carrier, and returns the start of a layout.
local function cells_of(pathloss, power_dbm)
  local freq_ghz = param("freq_ghz", 6)
  local is_high = freq_ghz > 6

  carrier {
    rat = freq_ghz > 24 and "mmwave" or "nr",
    freq_mhz = 1000 * freq_ghz,
    bandwidth_mhz = is_high and 100 or 20,
    rsrp = "wideband",
    rate = rate.shannon {},
    pathloss = pathloss,
    shadowing = shadowing.map {},
  }
  link_failure { enabled = false }
  simulation { duration_s = 0.1, policy = policy.none {} }
  return {
    sectors = 3,
    power_dbm = power_dbm[is_high and 2 or 1],
    antenna = antenna.array { rows = 10, columns = 1, beam_rows = 1 },
  }
end

local function urban(cells, min_distance_m)
  local isd_m = cells.isd_m
  local half_height_m = math.sqrt(3) * isd_m

  cells.sites, cells.wrap = 19, true
  layout.hex(cells)
  placement.uniform {
    count = param("ues", 570),
    -- Whole periods of the lattice, so that all parts of a cell are equally likely.
    area = area.rectangle {
      x_min_m = -2 * isd_m, x_max_m = 2 * isd_m, y_min_m = -half_height_m, y_max_m = half_height_m,
    },
    min_distance_m = min_distance_m,
    indoor_share = 0.8,
    receive_antennas = 1,
  }
end

return { cells = cells_of, urban = urban }
