/* Modulation and coding schemes (MCS): what each carries, and how often a block of it fails. */
#pragma once

#include "models/phy/rate/rate.h"

/* clang-format off */
#define HO_MCS_PARAMS(X) \
    X(CHOICE, modulation, unset, "64qam|256qam", "The highest in NR's downlink; unset, 256qam, or 64qam in FR2. LTE and the uplink have 64qam") \
    X(INTEGER, mcs, unset, 0, 28, "Always use this one, in place of link adaptation") \
    X(NUMBER, loss_db, 0, -100, 100, "The receiver's loss: every MCS needs this much more SINR") \
    X(INTEGER, max_transmissions, 4, 1, 64, "Of one transport block, by HARQ") \
    X(NUMBER, target_bler, 0.1, 1e-6, 0.9, "The share of first transmissions that link adaptation lets fail") \
    X(NUMBER, step_db, 0.5, 0, 10, "By which the outer loop backs off after a failure; 0 turns it off") \
    X(NUMBER, cqi_period_ms, 20, 0.1, 1000, "How often a UE reports its channel quality (CQI)") \
    X(NUMBER, cqi_delay_ms, 4, 0, 1000, "The age of a report when the cell can first use it")
/* clang-format on */

struct ho_mcs {
    HO_MEMBERS(HO_MCS_PARAMS)
    ho_time cqi_period, cqi_delay;
    float steps_db[2]; /* of the outer loop, after a failure and after a success */
};

enum { HO_MOST_MCS = 29, HO_SINR_BINS = 256, HO_BINS_PER_DB = 4, HO_LEAST_SINR_DB = -20 };

/* Those of one carrier and direction. */
struct ho_formats {
    const struct ho_mcs *settings;
    bool lte;
    struct ho_format {
        float threshold_db; /* at which 10% of first transmissions fail */
        float block_bytes;  /* about what a resource block carries on one layer, in a whole slot */
        float code_rate;
        uint8_t bits_per_symbol, size_index;
    } by_mcs[HO_MOST_MCS];

    /* By the SINR of one layer. */
    uint8_t mcs[HO_SINR_BINS];
    float mbps[HO_SINR_BINS]; /* in the long run, on the whole band, with errors and HARQ */
};

bool ho_is_mcs(const struct ho_rate *rate);

/* NULL under any other rate model. */
const struct ho_formats *ho_formats_make(struct ho_sim *sim, const struct ho_carrier *carrier,
                                         enum ho_direction direction);

int ho_block_bytes(const struct ho_formats *formats, int mcs, int layers, int resource_blocks,
                   int symbols);

HO_INLINE int ho_sinr_bin(float sinr_db)
{
    return (int)ho_minf(ho_maxf((sinr_db - HO_LEAST_SINR_DB) * HO_BINS_PER_DB, 0),
                        HO_SINR_BINS - 1);
}

/* From the SINR of one layer with full combining, to that of each of several, after zero forcing.
 */
HO_INLINE float ho_layer_loss_db(int layers, int antennas)
{
    return layers == 1 ? 0 : ho_to_db((float)(antennas * layers) / (float)(antennas - layers + 1));
}

/* The odds that a block is decoded. They rise tenfold in 0.75 dB, as those of long codes do in
 * white noise. */
HO_INLINE float ho_block_odds(float sinr_db, float threshold_db)
{
    return 9 * ho_from_db(ho_minf((sinr_db - threshold_db) * (10 / 0.75F), 100));
}

/* Those of the control channel, through the two points that define Qout and Qin: 10% errors at -8
 * dB, and 2% at -6 dB. */
HO_INLINE float ho_control_odds(float sinr_db)
{
    return 9 * ho_from_db(ho_minf((sinr_db + 8) * 3.68F, 100));
}

HO_INLINE float ho_block_error_rate(float sinr_db, float threshold_db)
{
    return 1 / (1 + ho_block_odds(sinr_db, threshold_db));
}

HO_INLINE float ho_control_error_rate(float sinr_db)
{
    return 1 / (1 + ho_control_odds(sinr_db));
}
