/* What the PHYs of all UEs share. The channel is sampled a block of HO_LANES samples at a time. */
#pragma once

#include "models/channel/link_budget.h"
#include "models/config/beam_management.h"
#include "models/config/link_failure.h"
#include "models/config/measurement.h"

struct ho_link;
struct ho_phy;
struct ho_rlm;

/* What a UE's PHY tells RRC. */
struct ho_phy_indications {
    void (*replace)(struct ho_phy *phy,
                    int index); /* another cell is tracked there; on any thread */
    void (*sync)(struct ho_rlm *rlm,
                 bool in_sync); /* N310 or N311 indications have come in a row */
};

/* One thread's working space. */
struct ho_scratch {
    struct ho_levels levels;
    struct ho_track track; /* of a scan of far sites */
    int *masts, *rows;     /* a selection's */
    float *keys, *weights; /* by mast, during a scan */
    int *pinned;           /* the rows of the cells that the UE must keep tracking */
    int pinned_count;
    float *score;                                       /* by row */
    float *tracked_scores;                              /* by index, from the carrier's first */
    ho_lanes *kept_dbm;                                 /* by index, from the carrier's first */
    float *rssi_mw, *others_mw, *values[HO_QUANTITIES]; /* by index */
    double *channel_mw;
};

struct ho_radio {
    struct ho_scenario *scenario;
    const struct ho_measurement *measurement;
    const struct ho_link_failure *link_failure;
    const struct ho_beam_management *beam_management;
    const struct ho_phy_indications *up;
    bool has_ltm; /* so UEs keep L1-RSRP */
    struct ho_sampling sampling;
    float *activity; /* by cell id: the share of its power that interferes; 0 for id 0 */

    int tracked_count, channel_count; /* of all carriers together */
    int row_length;                   /* `tracked_count`, rounded up to whole blocks of lanes */
    bool has_beams, follows_load;     /* on any carrier */
    bool manages_beams;               /* likewise */
    struct ho_cell_beams *cell_beams; /* if so, by cell id */
    bool sends_on_beams;              /* any of those has beams in a downlink slot now */
    bool scans;                       /* a carrier has far sites */
    int switches;                     /* times that a cell has gone on or off */
    int64_t block_first;              /* the sample in lane 0 of the current block */
    struct ho_scratch **scratch;      /* by thread */
};

/* For arrays by index: a carrier's lanes may start at any index, so its last block can overhang. */
static inline int ho_padded_count(const struct ho_radio *radio)
{
    return radio->row_length + (radio->scenario->layers.count > 1 ? HO_LANES : 0);
}

/* Readies a radio whose members up to `has_ltm` are set. */
void ho_radio_prepare(struct ho_radio *radio);

/* Call it before every UE's block is computed, or computed again after a cell has gone on or off.
 */
void ho_radio_begin_block(struct ho_radio *radio, bool after_switch);
