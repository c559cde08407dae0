/* The uplink: its settings, power control (TS 38.213, 7.1.1) and link budget. The channel is
 * reciprocal. */
#pragma once

#include "models/phy/phy.h"

/* clang-format off */
#define HO_UPLINK_PARAMS(X) \
    X(NUMBER, p0_dbm, -90, -202, 100, "Power control's target for a resource block of 180 kHz; 100 is always full power") \
    X(NUMBER, alpha, 0.8, 0, 1, "The share of the path loss that power control makes up for") \
    X(NUMBER, noise_figure_db, 5, -100, 100, "Of the cell's receiver") \
    X(INTEGER, receive_antennas, 2, 1, 256, "Of the cell; their combining gain adds to the SINR") \
    X(NUMBER, least_sinr_db, -3, -100, 100, "A UE at full power gets no more resource blocks than keep its SINR at this") \
    X(NUMBER, sr_period_ms, 10, 0.1, 1e4, "Between a UE's chances to send a scheduling request (SR)") \
    X(INTEGER, sr_max_transmissions, 64, 1, 1e6, "After this many unheard requests the UE turns to random access (sr-TransMax)") \
    X(INTEGER, first_grant_bytes, 100, 1, 1e8, "The packet that a grant after a request, or a configured one, has room for; more needs a buffer status report") \
    X(NUMBER, prioritised_kbps, 64, 0, 1e6, "Each bearer's prioritised bit rate: so much of its data goes ahead of more urgent bearers' excess") \
    X(NUMBER, configured_grant_ms, unset, 0.1, 1e4, "The period of grants that need no request; unset, there are none") \
    X(NUMBER, processing_ms, unset, 0, HO_MAX_DELAY_MS, "In the cell, after reception; unset, as in the downlink") \
    X(INTEGER, queue_packets, 10000, 1, 1e7, "Most packets of one flow that the UE has yet to get to the cell; more are dropped") \
    X(INTEGER, queue_bytes, unset, 1, 2e9, "The same in bytes")
/* clang-format on */

struct ho_uplink {
    HO_MEMBERS(HO_UPLINK_PARAMS)
};

extern const struct ho_module ho_uplink_module;

/* From a UE to one cell, now. Powers are of one resource block. */
struct ho_uplink_budget {
    float loss_db;
    float power_dbm;   /* that power control asks for, up to the UE's whole power */
    float noise_mw;    /* at the cell */
    float antennas_db; /* their gain */
};

static inline float ho_coupling_loss_db(const struct ho_cell *cell, float rsrp_dbm)
{
    return (float)cell->power_dbm - cell->carrier->spread_db - rsrp_dbm;
}

/* At the cell, in one resource block. */
float ho_uplink_noise_dbm(const struct ho_uplink *uplink, const struct ho_carrier *carrier);

void ho_uplink_prepare(const struct ho_uplink *uplink, struct ho_freq_layer *layer);

/* `index` is the cell's among the tracked. */
struct ho_uplink_budget ho_uplink_budget(const struct ho_uplink *uplink, const struct ho_phy *phy,
                                         int index, float most_dbm);

/* On each of that many blocks. */
static inline float ho_uplink_power_dbm(const struct ho_uplink_budget *budget, float most_dbm,
                                        int blocks)
{
    return ho_minf(budget->power_dbm, most_dbm - ho_to_db((float)blocks));
}

static inline float ho_uplink_sinr_db(const struct ho_uplink_budget *budget, float power_dbm,
                                      float interference_mw)
{
    return power_dbm - budget->loss_db + budget->antennas_db -
           ho_to_db(budget->noise_mw + interference_mw);
}
