std = "lua54"
max_line_length = 120
read_globals = {
  "at", "include", "metric", "now", "on", "param",
  "carrier", "cell", "downlink", "fit", "handover", "link_failure", "beam_management", "measurement", "replay", "simulation",
  "carrier_aggregation", "dual_connectivity", "buildings", "terrain", "radio_map",
  "drx", "random_access", "rlc", "scheduler", "speed_scaling", "uplink", "trees", "trigger", "ue",
  "antenna", "area", "distribution", "fading", "layout", "mobility", "movement", "pathloss", "placement",
  "policy", "prediction", "predictor", "rate", "shadowing", "traffic",
}
files["test/stories"] = {
  read_globals = {
    "story", "expect", "holds", "explains", "KINDS", "WAIT_MS",
    "setting", "steps", "with", "A", "B", "C", "phone",
  },
}
