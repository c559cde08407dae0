/* What a UE keeps of a block: a slot for each of the strongest cells of every carrier, and the
 * sum of the others, which only interfere. So memory does not grow with the number of cells. */
#pragma once

#include "models/channel/path.h"
#include "models/geometry/mobility/mobility.h"

struct ho_scratch;

struct ho_view {
    /* A row of slots for each sample, so that one sample of all cells is one vector. */
    float *dbm;
    float *blend_db; /* measured quality less `dbm`; only if the radio consolidates */

    int *ids, *groups;      /* by slot: its cell's, as vectors too */
    ho_lanes *rest_mw;      /* by carrier and channel, weighted by each cell's activity */
    int *rows;              /* by slot: its cell's index in its carrier */
    struct ho_cell **cells; /* by slot */
    ho_lanes *beam;         /* by slot */
    struct ho_track *track;
    struct ho_block_legs {
        struct ho_leg before, after; /* the block */
    } * legs;
    struct ho_scan *scans; /* by carrier, if any has far sites */
    const struct ho_cell *wanted;
    struct ho_interference *logged; /* by carrier, in a replay; else NULL */
};

/* Arrays cut from one allocation. Without memory it only adds up their sizes. */
struct ho_slab {
    char *memory;
    size_t used;
};

/* Room for `count` items, rounded up to whole blocks of lanes. */
void *ho_carve(struct ho_slab *slab, int count, size_t size);

/* What ho_view_open will take, which is the same for each UE. */
size_t ho_view_bytes(struct ho_ue *ue);

/* Takes and returns the memory that a present UE needs, for the view and its readers. */
void ho_view_open(struct ho_ue *ue);
void ho_view_close(struct ho_ue *ue);

/* Starts to fetch what refreshing the next UE, and the one after, will read. */
void ho_view_prefetch(const struct ho_ue *next, const struct ho_ue *after);

/* Computes the current block, and the serving link over it. Safe in ho_in_parallel. */
void ho_view_refresh(struct ho_ue *ue, int thread);

/* The cell's slot. It gets one if it has none, which it keeps while it is the UE's serving cell
 * or the target of one of its handovers. */
int ho_view_slot(struct ho_ue *ue, const struct ho_cell *cell);

/* Sets the scratch's pinned rows to the carrier's cells that must keep their slots. */
void ho_view_list_pinned(const struct ho_ue *ue, const struct ho_carrier *carrier,
                         struct ho_scratch *scratch);

/* RSRP at the latest sample, by slot. */
const float *ho_view_dbm(const struct ho_ue *ue);

/* By slot, a close upper bound on the SINR now, in one pass for all. It lasts until the next call.
 */
const float *ho_view_most_sinr_db(const struct ho_ue *ue);

/* The linear SINR that the cell in that slot would give, in the lanes from `first` until `end`.
 * The other lanes are spoilt. */
void ho_view_sinr(const struct ho_ue *ue, int slot, int first, int end, ho_lanes sinr);
