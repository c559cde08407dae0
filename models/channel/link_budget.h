/* The link budget: from a UE's track to the power that it receives from each cell of a carrier. */
#pragma once

#include "models/channel/freq_layer.h"

/* Below any signal, but finite. */
#define HO_SILENT_DBM (-1000.0F)
#include "models/geometry/mobility/mobility.h"

/* Of a UE, from a mast. */
struct ho_directions {
    ho_lanes bearing_deg, elevation_deg;
};

/* Its results, with a row for each cell of the largest carrier, and its working space. */
struct ho_levels {
    struct ho_path paths[HO_PATHS_AT_ONCE];
    ho_lanes *dbm;      /* RSRP; minus infinity without a signal */
    ho_lanes *beam;     /* the best one, from 1; only on a carrier that has beams */
    ho_lanes *blend_db; /* measured quality less `dbm`; likewise, and if beams are consolidated */
    struct ho_directions *directions; /* by mast; only where beams are managed */
};

/* Fills a track from `first_sample` on, moving the leg along. */
void ho_track_fill(struct ho_track *track, const struct ho_sampling *sampling, int ue,
                   struct ho_leg *leg, int64_t first_sample, int stride);

/* Fills the selected rows. A cell's row is its index. */
void ho_link_budget(const struct ho_freq_layer *layer, const struct ho_selection *selection,
                    const struct ho_track *track, struct ho_levels *levels);

/* The greatest of those rows, lane by lane. */
HO_INLINE void ho_strongest(const struct ho_selection *selection, const struct ho_levels *levels,
                            float *restrict top_dbm)
{
    HO_EACH_LANE (i)
        top_dbm[i] = HO_SILENT_DBM;
    for (int r = 0; r < selection->row_count; r++) {
        HO_EACH_LANE (i)
            top_dbm[i] = ho_maxf(top_dbm[i], levels->dbm[selection->rows[r]][i]);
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

/* Refuses NaN, and `forbidden`, which is the infinity that has no meaning for these values. */
void ho_check_lanes(const struct ho_track *track, const void *model, const char *what,
                    const ho_lanes values, float forbidden);
