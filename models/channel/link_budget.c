/* Each stage runs over many paths before the next starts, so that the processor can overlap
 * their long chains of logarithms. */
#include "models/channel/link_budget.h"

#include "models/channel/antenna/antenna.h"
#include "models/channel/antenna/panels.h"
#include "models/channel/fading/fading.h"
#include "models/channel/pathloss/pathloss.h"
#include "models/channel/pathloss/penetration.h"
#include "models/channel/place.h"
#include "models/channel/replay.h"
#include "models/channel/shadowing/shadowing.h"
#include "models/config/finite.h"

#include <string.h>

HO_VECTOR void ho_track_fill(struct ho_track *track, const struct ho_sampling *sampling, int ue,
                             struct ho_leg *leg, int64_t first_sample, int stride)
{
    double step_s = ho_to_seconds(stride * sampling->interval);

    track->sampling = sampling;
    track->ue = ue;
    track->stride = stride;
    track->panels = sampling->has_panels ? sampling->scenario->ues.at[ue - 1]->panels : 0;
    track->penetration =
        sampling->penetrations && sampling->penetrations[ue - 1].kind != HO_OUTDOORS
            ? &sampling->penetrations[ue - 1]
            : NULL;
    track->first_sample = first_sample;
    track->first_odometer_m = ho_leg_odometer_m(leg, ho_to_seconds(ho_lane_time(track, 0)));

    /* Each pass lays one leg from its first lane to the block's end; the next overwrites. */
    for (int first = 0; first < HO_LANES;) {
        double t_s = ho_to_seconds(ho_lane_time(track, first));
        struct ho_vector at = ho_leg_seek(leg, t_s), v = leg->velocity_mps;
        double odometer_m = ho_leg_odometer_m(leg, t_s) - track->first_odometer_m;
        double speed_mps = sqrt(v.x * v.x + v.y * v.y + v.z * v.z);

        at.x -= sampling->origin_x_m;
        at.y -= sampling->origin_y_m;
        HO_EACH_LANE (i) {
            double dt_s = (i - first) * step_s;

            track->x_m[i] = i < first ? track->x_m[i] : (float)(at.x + v.x * dt_s);
            track->y_m[i] = i < first ? track->y_m[i] : (float)(at.y + v.y * dt_s);
            track->z_m[i] = i < first ? track->z_m[i] : (float)(at.z + v.z * dt_s);
            track->odometer_m[i] =
                i < first ? track->odometer_m[i] : (float)(odometer_m + speed_mps * dt_s);
        }
        if (track->panels)
            ho_panels_face(track, sampling->scenario->ues.at[ue - 1], leg, first);
        if (ho_to_seconds(ho_lane_time(track, HO_LANES - 1)) < leg->end_s)
            break;
        while (ho_to_seconds(ho_lane_time(track, first)) < leg->end_s)
            first++;
    }
    track->top_m = ho_lanes_fold(track->z_m, ho_maxf);
    if (sampling->scenario->terrain)
        ho_terrain_under_track(track);
}

HO_VECTOR void ho_path_trace(struct ho_path *restrict path, const struct ho_mast *mast,
                             const struct ho_track *track)
{
    _Alignas(64) ho_lanes dx, dy, dz;

    path->mast = mast;
    path->track = track;
    HO_EACH_LANE (i) {
        dx[i] = track->x_m[i] - mast->x_m;
        dy[i] = track->y_m[i] - mast->y_m;
        dz[i] = ho_above_mast_m(track, i, mast);
    }
    if (mast->wrap)
        ho_wrap_around(mast->wrap, dx, dy);
    HO_EACH_LANE (i) {
        float ground2 = dx[i] * dx[i] + dy[i] * dy[i];
        float distance2 = ho_maxf(ground2 + dz[i] * dz[i], 1);

        path->ground_m[i] = sqrtf(ground2);
        path->log_distance[i] = 0.5F * ho_log10f(distance2);
        path->sigma_db[i] = HO_USUAL_SIGMA_DB;
        path->los[i] = 0;
    }
    if (mast->needs_bearing) {
        HO_EACH_LANE (i)
            path->bearing_deg[i] = ho_atan2_deg(dx[i], dy[i]);
    }
    if (mast->needs_elevation) {
        HO_EACH_LANE (i)
            path->elevation_deg[i] = ho_atan2_deg(dz[i], path->ground_m[i]);
    }
}

static float scripted_dbm(const struct ho_rows *levels, ho_time t)
{
    const double(*point)[2] = (const double(*)[2])levels->at;
    int low = 0, high = levels->count; /* point[low] is the last at or before t, or the first */

    while (high - low > 1) {
        int middle = (low + high) / 2;

        *(ho_seconds(point[middle][0]) <= t ? &low : &high) = middle;
    }

    ho_time from = ho_seconds(point[low][0]);

    if (high == levels->count || t <= from)
        return (float)point[low][1];

    double share = (double)(t - from) / (double)(ho_seconds(point[high][0]) - from);

    return (float)(point[low][1] + (point[high][1] - point[low][1]) * share);
}

static void consolidate_beams(const struct ho_path *path, struct ho_levels *levels)
{
    HO_EACH (emitter, path->mast->emitters) {
        const struct ho_antenna_model *antenna = ho_module_of(emitter->antenna);
        int row = emitter->row;

        if (antenna->consolidate)
            antenna->consolidate(emitter, path, levels->dbm[row], levels->beam[row],
                                 levels->blend_db[row]);
    }
}

void ho_check_lanes(const struct ho_track *track, const void *model, const char *what,
                    const ho_lanes values, float forbidden)
{
    _Alignas(64) ho_lanes bad;

    HO_EACH_LANE (i)
        bad[i] = isnan(values[i]) || values[i] == forbidden ? 1 : 0;
    if (ho_lanes_fold(bad, ho_addf) == 0)
        return;

    int lane = 0;

    while (bad[lane] == 0)
        lane++;
    if (ho_lane_time(track, lane) <= track->sampling->scenario->end)
        ho_refuse_value(track->sampling->scenario, model, what, track->ue,
                        ho_lane_time(track, lane));
}

static void check_losses(const struct ho_path *paths, int count, const void *model)
{
    for (int m = 0; ho_has_plugins(paths->track->sampling->scenario) && m < count; m++) {
        ho_check_lanes(paths->track, model, "a loss", paths[m].loss_db, -INFINITY);
        ho_check_lanes(paths->track, model, "a sigma_db", paths[m].sigma_db, INFINITY);
        ho_check_lanes(paths->track, model, "a line of sight", paths[m].los, INFINITY);
    }
}

static void check_levels(const struct ho_path *path, const struct ho_levels *levels)
{
    HO_EACH (emitter, path->mast->emitters) {
        const void *antenna = emitter->antenna;

        ho_check_lanes(path->track, antenna, "a level", levels->dbm[emitter->row], INFINITY);
        if (!ho_layer_of(path->mast->carrier)->has_beams)
            continue;
        ho_check_lanes(path->track, antenna, "a beam", levels->beam[emitter->row], INFINITY);
        if (path->track->sampling->consolidates)
            ho_check_lanes(path->track, antenna, "a level", levels->blend_db[emitter->row],
                           INFINITY);
    }
}

/* Takes as many of those masts as can go together, and returns how many. */
static int radiate_masts(const struct ho_freq_layer *layer, const int *masts, int most,
                         const struct ho_track *track, struct ho_levels *levels)
{
    struct ho_mast *const *all = layer->masts.at;
    struct ho_path *paths = levels->paths;
    int count = 0;

    for (;
         count < most && count < HO_PATHS_AT_ONCE && ho_masts_alike(all[*masts], all[masts[count]]);
         count++)
        ho_path_trace(&paths[count], all[masts[count]], track);

    struct ho_path *end = paths + count;

    ho_pathloss_apply(paths, count);
    check_losses(paths, count, paths->mast->pathloss);
    if (paths->mast->shadowing) {
        ho_shadowing_apply(paths, count);
        check_losses(paths, count, paths->mast->shadowing);
    }
    HO_EACH (fading, layer->carrier.fading) {
        for (struct ho_path *path = paths; path < end; path++)
            ((const struct ho_fading_model *)ho_module_of(*fading))->fade(*fading, path);
        check_losses(paths, count, *fading);
    }
    for (struct ho_path *path = paths; track->panels && layer->carrier.fr2 && path < end; path++)
        ho_panels_receive(path);
    for (struct ho_path *path = paths; layer->manages_beams && path < end; path++) {
        struct ho_directions *to = &levels->directions[masts[path - paths]];

        memcpy(to->bearing_deg, path->bearing_deg, sizeof(ho_lanes));
        memcpy(to->elevation_deg, path->elevation_deg, sizeof(ho_lanes));
    }
    for (struct ho_path *path = paths; path < end; path++)
        HO_EACH (emitter, path->mast->emitters)
            emitter->radiate(emitter, path, levels->dbm[emitter->row], levels->beam[emitter->row]);
    for (struct ho_path *path = paths; track->sampling->consolidates && path < end; path++)
        consolidate_beams(path, levels);
    for (struct ho_path *path = paths; ho_has_plugins(track->sampling->scenario) && path < end;
         path++)
        check_levels(path, levels);
    return count;
}

void ho_link_budget(const struct ho_freq_layer *layer, const struct ho_selection *selection,
                    const struct ho_track *track, struct ho_levels *levels)
{
    for (int r = 0; layer->has_beams && r < selection->row_count; r++) {
        HO_EACH_LANE (i)
            levels->beam[selection->rows[r]][i] = 1;
        if (track->sampling->consolidates)
            memset(levels->blend_db[selection->rows[r]], 0, sizeof(ho_lanes));
    }
    for (int m = 0; m < selection->mast_count;)
        m += radiate_masts(layer, selection->masts + m, selection->mast_count - m, track, levels);
    if (track->sampling->scenario->replay)
        ho_replay_levels(layer, track, levels->dbm);
    for (int r = 0; layer->has_unradiated && r < selection->row_count; r++) {
        const struct ho_cell *cell = layer->cells.at[selection->rows[r]];

        for (int i = 0; ho_cell_is_unradiated(cell) && i < HO_LANES; i++)
            levels->dbm[cell->index][i] =
                cell->off ? -INFINITY : scripted_dbm(&cell->levels, ho_lane_time(track, i));
    }
}
