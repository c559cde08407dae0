/* The link budget: from a UE's track to the power that it receives from every cell. */
#pragma once

#include "models/channel/path.h"
#include "models/geometry/mobility/mobility.h"

/* One thread's working space. The arrays have a row for each cell of the largest carrier. */
struct ho_scratch {
    struct ho_path paths[HO_PATHS_AT_ONCE];
    ho_lanes *dbm;      /* RSRP; minus infinity without a signal */
    ho_lanes *beam;     /* the best one, from 1; only on a carrier that has beams */
    ho_lanes *blend_db; /* measured quality less `dbm`; likewise, and if the radio consolidates */
    struct ho_track track; /* of a scan */
    int *masts, *rows;     /* a selection's */
    float *keys, *weights; /* by mast, during a scan */
    int *pinned;           /* the rows of the cells that the UE must keep */
    int pinned_count;
    float *score;
    int *slot, *heap;
    ho_lanes *kept_dbm;         /* by slot, from the carrier's first */
    float *rssi_mw, *others_mw; /* by slot of the view, for the meter */
    float *sinr_db;             /* likewise, for cell selection */
    double *group_mw;           /* by carrier and channel */
};

struct ho_radio {
    double origin_x_m, origin_y_m;
    int slot_count, group_count;  /* of every UE's view */
    int row_length;               /* `slot_count`, rounded up to whole blocks of lanes */
    bool has_beams, follows_load; /* on any carrier */
    int switches;                 /* times that a cell has gone on or off */
    bool scans;                   /* a carrier has far sites */
    bool consolidates;            /* a cell's quality is a mean over its beams */
    int64_t block_first;          /* the sample in lane 0 of the current block */
    struct ho_scratch **scratch;  /* by thread */
    HO_LIST(void *) spare_views;
};

void ho_radio_prepare(struct ho_world *world);

/* Computes the first block of all UEs that are there from the start, which can share threads.
 * They arrive straight after it, before a script can switch a cell. */
void ho_radio_open(struct ho_world *world);

/* Gives a UE that arrives later its view. */
void ho_radio_welcome(struct ho_ue *ue);

/* Takes the next sample, and computes a new block for every UE when the last has run out. */
void ho_radio_sample(struct ho_world *world);

/* Computes the current block again, after a cell has gone on or off. */
void ho_radio_redo(struct ho_world *world);

/* Fills a track from `first_sample` on, moving the leg along. */
void ho_track_fill(struct ho_track *track, const struct ho_world *world, int ue, struct ho_leg *leg,
                   int64_t first_sample, int stride);

/* Fills the selected scratch rows. A cell's row is its index. */
void ho_link_budget(const struct ho_carrier *carrier, const struct ho_selection *selection,
                    const struct ho_track *track, struct ho_scratch *scratch);

/* The greatest of those rows, lane by lane. */
HO_INLINE void ho_strongest(const struct ho_selection *selection, const struct ho_scratch *scratch,
                            float *restrict top_dbm)
{
    HO_EACH_LANE (i)
        top_dbm[i] = -1000;
    for (int r = 0; r < selection->row_count; r++) {
        HO_EACH_LANE (i)
            top_dbm[i] = ho_maxf(top_dbm[i], scratch->dbm[selection->rows[r]][i]);
    }
}

/* Moves each offset to that of the mast's nearest image: a corner of the lattice's cell. */
HO_INLINE void ho_wrap_around(const struct ho_wrap *wrap, float *restrict dx, float *restrict dy)
{
    const struct ho_wrap w = *wrap;
    float per_area = 1 / (w.ax_m * w.by_m - w.ay_m * w.bx_m);

    HO_EACH_LANE (i) {
        float a = floorf((dx[i] * w.by_m - dy[i] * w.bx_m) * per_area);
        float b = floorf((dy[i] * w.ax_m - dx[i] * w.ay_m) * per_area);
        float x0 = dx[i] - a * w.ax_m - b * w.bx_m, y0 = dy[i] - a * w.ay_m - b * w.by_m;
        float best_x = x0, best_y = y0;

#pragma GCC unroll 3
        for (int corner = 1; corner < 4; corner++) {
            float x = x0 - (float)(corner & 1) * w.ax_m - (float)(corner >> 1) * w.bx_m;
            float y = y0 - (float)(corner & 1) * w.ay_m - (float)(corner >> 1) * w.by_m;
            bool nearer = x * x + y * y < best_x * best_x + best_y * best_y;

            best_x = nearer ? x : best_x;
            best_y = nearer ? y : best_y;
        }
        dx[i] = best_x;
        dy[i] = best_y;
    }
}

/* The geometry alone. */
void ho_path_trace(struct ho_path *path, const struct ho_mast *mast, const struct ho_track *track);

/* Gives each cell its site, numbered in order of each site's first cell. */
void ho_number_sites(struct ho_world *world);
