/* The settings of beam measurement, beam switching and beam failure. */
#pragma once

#include "core/module/sim.h"
#include "models/config/limits.h"

/* clang-format off */
#define HO_BEAM_MANAGEMENT_PARAMS(X) \
    X(FLAG, ideal, false, "Whether the best beam serves at once and never fails, and every cell interferes with its best beam for the victim") \
    X(NUMBER, ssb_period_ms, 20, 5, 160, "Between the bursts in which a cell sends each of its beams") \
    X(NUMBER, l1_window_ms, unset, 0, 1e4, "Over which L1-RSRP is averaged, also for LTM; unset, 3 SSB periods, or 24 for a UE that sweeps the beams of its panels") \
    X(NUMBER, report_period_ms, 20, 0.1, 1e4, "Between L1 reports") \
    X(NUMBER, switch_ms, 4, 0, HO_MAX_DELAY_MS, "From the report, or a policy's choice, until the new beam serves") \
    X(NUMBER, failure_window_ms, unset, 0, 1e4, "A mean SINR below `link_failure.qout_db` over this time is a beam failure instance; unset, 5 SSB periods and at least 50, or 40 periods in FR2") \
    X(INTEGER, failure_count, 4, 1, 1e9, "Instances that make a beam failure (beamFailureInstanceMaxCount)") \
    X(INTEGER, failure_periods, 4, 1, 1e4, "SSB periods without one that reset the count (beamFailureDetectionTimer)") \
    X(NUMBER, recovery_ms, 30, 0.1, HO_MAX_DELAY_MS, "One attempt at random access on the best beam; after `random_access.max_preambles` the link has failed")
/* clang-format on */

struct ho_beam_management {
    HO_MEMBERS(HO_BEAM_MANAGEMENT_PARAMS)
    ho_time ssb_period;
    ho_time l1_window[2];      /* without a sweep of receive beams, and with one */
    ho_time failure_window[2]; /* in FR1 and FR2 */
};

extern const struct ho_module ho_beam_management_module;
