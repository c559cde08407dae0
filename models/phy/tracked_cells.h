/* The cells that a UE tracks: the strongest of each carrier. Of the others it keeps only the sum,
 * as interference, so memory does not grow with the number of cells. A cell keeps its index while
 * it is tracked, and other layers' arrays go by that index too. */
#pragma once

#include "core/base/slab.h"
#include "models/phy/radio.h"

/* For handovers; secondary cells may need as many again. */
enum { HO_MOST_PINS = 14 };

struct ho_tracked_cells {
    float *dbm; /* a row for each sample of the block, so one sample of all cells is one vector */
    float *blend_db;        /* measured quality less `dbm`; only if beams are consolidated */
    int *ids, *channels;    /* a channel counts through all carriers */
    ho_lanes *untracked_mw; /* by channel, weighted by each cell's activity */
    int *rows;              /* each cell's index in its carrier */
    struct ho_cell **cells;
    ho_lanes *beam;                   /* the best */
    struct ho_directions *directions; /* these two only where beams are managed */
    float *beam_share;                /* see beam_interference.h */
    struct ho_track *track;
    struct ho_block_legs {
        struct ho_leg before, after;
    } * legs;
    struct ho_scan *scans;          /* by carrier, if any has far sites */
    struct ho_interference *logged; /* by carrier, in a replay; else NULL */
    const struct ho_cell *wanted;   /* it is about to be tracked */
    struct ho_pins {
        int count, cells[];
    } * pins;
};

/* The first places the PHY's arrays in the slab. The second fills them, for a UE on that leg of
 * its path. */
void ho_phy_lay_out(struct ho_phy *phy, struct ho_slab *slab);
void ho_phy_open(struct ho_phy *phy, const struct ho_leg *leg);

/* Computes the current block, and the links over it. Safe in ho_in_parallel. */
void ho_phy_refresh(struct ho_phy *phy, int thread);

/* These start to fetch what that will read, and the latest levels. */
void ho_phy_prefetch_block(const struct ho_phy *phy);
void ho_phy_prefetch_levels(const struct ho_phy *phy);

/* The cell's index. If it is not tracked, it takes the place of the weakest that is. */
int ho_track_cell(struct ho_phy *phy, const struct ho_cell *cell);

/* A cell that is pinned, as a handover's target is, stays tracked however weak. So do serving
 * cells. */
void ho_pin_cell(struct ho_phy *phy, const struct ho_cell *cell);
void ho_unpin_cell(struct ho_phy *phy, const struct ho_cell *cell);

/* Sets the scratch's pinned rows to those of the layer. */
void ho_list_pinned(const struct ho_phy *phy, const struct ho_freq_layer *layer,
                    struct ho_scratch *scratch);

/* RSRP at the latest sample, by index. */
const float *ho_tracked_dbm(const struct ho_phy *phy);

/* NULL for a scripted cell. */
static inline const struct ho_emitter *ho_tracked_emitter(const struct ho_tracked_cells *tracked,
                                                          int index)
{
    return ho_layer_of(tracked->cells[index]->carrier)->emitters[tracked->rows[index]];
}

/* How many panels the UE has for that cell. */
static inline int ho_panels_for(const struct ho_tracked_cells *tracked, int index)
{
    const struct ho_cell *cell = tracked->cells[index];

    return cell->carrier->fr2 && !cell->levels.count ? tracked->track->panels : 0;
}

/* At the latest sample, from 1. */
int ho_best_beam(const struct ho_phy *phy, int index);
