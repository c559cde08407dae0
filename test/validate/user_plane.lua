-- One row of ns-3's user-plane tables, as a scenario. `row` holds its columns, and `with` what a check
-- changes. "Flaw N" is the Nth of ns-3's departures in doc/validation.md.
-- luacheck: read globals row with

local is_uplink = row.direction == "up"
local schedulers = { Rr = scheduler.round_robin, Pf = scheduler.proportional_fair }

-- The band's power stays as dense as in ns-3, where fewer blocks are used.
local blocks = with.blocks or row.blocks
local thinned_db = 10 * math.log(blocks / row.blocks, 10)

-- ns-3 limits what waits to be sent. hosim's limit also counts what is in flight, for up to four tries.
local interval_ms = with.interval_ms or row.interval_ms
local queue_bytes = with.queue_bytes or row.rlc_bytes + math.ceil(4 * 8 / interval_ms) * row.bytes

carrier {
  resource_blocks = blocks, layers = 1, interference = "load", min_load = 0, load_filter_ms = with.load_filter_ms,
  pathloss = pathloss.log_distance { loss_at_1m_db = 128.1 - 3 * 37.6, exponent = 3.76 },
  scheduler = schedulers[row.scheduler] {},
  rate = rate.mcs {
    mcs = with.mcs, loss_db = with.loss_db, cqi_period_ms = 10, step_db = with.step_db, target_bler = with.target_bler,
  },
}
downlink { core_ms = row.core_ms, queue_bytes = queue_bytes, processing_ms = 2 }

-- Flaw 1: a request can go in every slot, and the grants that follow cover the whole buffer.
-- Flaw 4: power is spread over the whole band.
uplink {
  p0_dbm = 23 - 10 * math.log(row.blocks, 10), alpha = 0, receive_antennas = 1, least_sinr_db = -100,
  queue_bytes = queue_bytes, sr_period_ms = 1, first_grant_bytes = row.rlc_bytes, processing_ms = 3,
}
rlc {
  reassembly_ms = row.rlc == "Um" and 100 or 10, reordering_ms = 100, poll_retransmit_ms = 20,
  status_prohibit_ms = 10,
}
link_failure { enabled = false }

local first = cell { z_m = 0, power_dbm = 46 + thinned_db }

for _, x_m in ipairs(with.x_m and { with.x_m } or { row.x_m, row.second_x_m, row.third_x_m }) do
  ue {
    cell = first, receive_antennas = 1,
    mobility = mobility.linear { x_m = x_m, z_m = 0, vx_mps = row.speed_mps or 0 },
    traffic = with.traffic or traffic[row.traffic] {
      bytes = row.bytes, interval_ms = interval_ms, rlc = row.rlc:lower(),
      direction = is_uplink and "uplink" or "downlink", start_s = 0.5, stop_s = row.to_s,
    },
  }
end

if row.network == "pair" then
  cell { x_m = row.spacing_m, z_m = 0, power_dbm = 46 }
  measurement { sample_ms = 5, average = "db" }

  -- Flaw 2: only what the source has not sent is forwarded. Flaw 3: the interruption is the row's.
  handover {
    preparation_ms = row.leave_ms - row.report_ms, execution_ms = row.complete_ms - row.leave_ms,
    forwarding = "seamless", forward_ms = row.x2_delay_ms, path_switch_ms = 0,
  }
end
simulation { duration_s = row.to_s + 1, policy = policy.a3 { offset_db = 0, hysteresis_db = 3, ttt_ms = 256 } }
