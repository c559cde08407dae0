/* A carrier: a band, and how signals travel and carry data on it. */
#pragma once

#include "core/module/sim.h"
#include "models/config/limits.h"

#define HO_RATS "lte|nr|mmwave"
enum ho_rat { HO_LTE, HO_NR, HO_MMWAVE };
enum ho_direction { HO_DOWNLINK, HO_UPLINK, HO_DIRECTIONS };
enum { HO_FDD, HO_TDD };
enum { HO_RSRP_PER_ELEMENT, HO_RSRP_WIDEBAND };
enum { HO_INTERFERENCE_FULL, HO_INTERFERENCE_LOAD };

/* clang-format off */
#define HO_CARRIER_PARAMS(X) \
    X(CHOICE, rat, lte, HO_RATS, "Radio access technology; `mmwave` is NR above 24 GHz") \
    X(NUMBER, freq_mhz, unset, 10, 3e5, "Centre frequency; unset, 2,000, or 28,000 for `mmwave`") \
    X(NUMBER, bandwidth_mhz, unset, 0.2, 1e4, "Channel bandwidth; unset, 10, or 100 for `mmwave`") \
    X(NUMBER, subcarrier_khz, unset, 1, 1e4, "Subcarrier spacing; unset, 15, or in NR 30 from 3 GHz or above 50 MHz, and 120 above 24 GHz") \
    X(INTEGER, resource_blocks, unset, 1, 1e5, "Blocks of 12 subcarriers; unset, the standard number for the bandwidth") \
    X(OBJECT, pathloss, friis, pathloss, "Loss with distance") \
    X(OBJECT, shadowing, unset, shadowing, "Slow variation with position") \
    X(NUMBER, extra_loss_db, 0, -100, 200, "Loss added to every link, as for walls") \
    X(OBJECTS, fading, unset, fading, "Variation with time, such as multipath and blockage") \
    X(CHOICE, duplex, unset, "fdd|tdd", "Unset, `tdd` with a `tdd_pattern`, or for NR from 3 GHz under `rate.mcs`; else `fdd`, with this bandwidth each way") \
    X(TEXT, tdd_pattern, unset, "Its slots: D is downlink, U uplink, and S downlink for 10 of 14 symbols; unset, DDDSU, or in LTE DSUDD") \
    X(INTEGER, layers, 2, 1, 4, "Most downlink MIMO layers under `rate.mcs`; a UE needs as many receive antennas") \
    X(OBJECT, scheduler, proportional_fair, scheduler, "Shares each slot among the UEs") \
    X(OBJECT, rate, mcs, rate, "What an SINR can carry") \
    X(CHOICE, rsrp, element, "element|wideband", "Whether RSRP is the power of one resource element or of the whole band") \
    X(NUMBER, noise_figure_db, 9, -100, 100, "Of the UE's receiver") \
    X(NUMBER, interference_db, 0, -300, 100, "Scales all interference") \
    X(CHOICE, interference, full, "full|load", "Whether cells always transmit, or interfere in proportion to their load") \
    X(NUMBER, min_load, 0.1, 0, 1, "With `interference = \"load\"`, the share at which an empty cell still interferes") \
    X(NUMBER, load_filter_ms, 200, 0, HO_MAX_DELAY_MS, "Time constant with which a cell's load is smoothed") \
    X(INTEGER, exact_sites, unset, 100, HO_MAX_CELLS, "With more sites than this, each UE computes only its strongest at every sample, and the others less often; unset, 100, or no limit with a loss in Lua, `shadowing.independent` or a plugin that is not `samplable`") \
    X(DELAY, preparation_ms, unset, HO_MAX_DELAY_MS, "For handovers to its cells, in place of `handover.preparation_ms`") \
    X(DELAY, execution_ms, unset, HO_MAX_DELAY_MS, "Likewise, in place of `handover.execution_ms`") \
    X(NUMBER, error_db, unset, 0, 50, "For its cells, in place of `measurement.error_db`") \
    X(NUMBER, offset_db, 0, -100, 100, "Frequency offset (Of) added to its cells in measurement events")
/* clang-format on */

struct ho_carrier {
    HO_MEMBERS(HO_CARRIER_PARAMS)
    float log_freq_ghz; /* base 10, as path loss formulas take it */
    float spread_db;    /* from a cell's power down to its RSRP at the antenna */
    float noise_mw;     /* in the band that RSRP refers to */
    float interference_scale;
    ho_time slot;
    bool fr2;
    const struct ho_frame *frame;
    const struct ho_formats *formats[HO_DIRECTIONS]; /* only under `rate.mcs` */
    bool scg_only;                                   /* it is one of dual_connectivity's */
    bool scell_only;                                 /* and has no PSCell */
};

/* By how much its RSRP is above the power of one resource element. */
static inline float ho_wideband_gain_db(const struct ho_carrier *carrier)
{
    return carrier->rsrp == HO_RSRP_WIDEBAND ? ho_to_db(12 * (float)carrier->resource_blocks) : 0;
}
