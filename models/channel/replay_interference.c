#include "models/channel/replay_interference.h"

#include "models/channel/freq_layer.h"

#include <stdlib.h>

static int by_carrier_and_time(const void *left, const void *right)
{
    const struct ho_quality_point *a = left, *b = right;

    if (a->cell->carrier != b->cell->carrier)
        return a->cell->carrier->object.id - b->cell->carrier->object.id;
    return a->t != b->t ? (a->t > b->t) - (a->t < b->t) : a->order - b->order;
}

/* An SINR comes before an RSRQ, which only gives an estimate. Of one cell's values the later
 * counts, and of two cells the clearer. */
static bool outranks(const struct ho_quality_point *later, const struct ho_quality_point *kept)
{
    if (later->from_rsrq != kept->from_rsrq)
        return kept->from_rsrq;
    return later->cell == kept->cell || later->sinr_db > kept->sinr_db;
}

static void keep_one_at_a_time(struct ho_qualities *points, ho_time hold)
{
    int count = 0;

    HO_EACH (point, *points) {
        struct ho_quality_point *last = count ? &points->at[count - 1] : NULL;

        if (last && last->cell->carrier == point->cell->carrier && last->t == point->t) {
            if (outranks(point, last))
                *last = *point;
        } else if (!last || last->cell != point->cell || last->from_rsrq || !point->from_rsrq ||
                   point->t - last->t > hold)
            points->at[count++] = *point;
    }
    points->count = count;
}

struct ho_qualities ho_qualities_choose(struct ho_scope *scope, const struct ho_replay *replay,
                                        const struct ho_log_ue *ue)
{
    HO_LIST(struct ho_quality_point) points = { 0 };
    const struct ho_cell *pcell = NULL, *pscell = NULL;
    int stay = 0, nr_stay = 0;

    HO_EACH (read, ue->qualities) {
        for (; stay < ue->stays.count && ue->stays.at[stay].from <= read->t; stay++)
            pcell = replay->cells[ue->stays.at[stay].cell];
        for (; nr_stay < ue->pscells.count && ue->pscells.at[nr_stay].from <= read->t; nr_stay++)
            pscell = ho_logged_cell(replay, &ue->pscells.at[nr_stay]);

        bool of_scg = read->cell < 0
                          ? read->cell == HO_ITS_PSCELL
                          : replay->log->non_standalone && replay->log->is_nr.at[read->cell];
        const struct ho_cell *serving = of_scg ? pscell : pcell;
        const struct ho_cell *cell = read->cell < 0 ? serving : replay->cells[read->cell];

        /* On its own carrier only the serving cell counts. */
        if (cell && (!serving || cell == serving || cell->carrier != serving->carrier))
            HO_PUSH(scope, points,
                    (struct ho_quality_point){ read->t, cell, read->sinr_db, read->from_rsrq,
                                               points.count });
    }

    struct ho_qualities chosen = { points.at, points.count };

    if (chosen.count)
        qsort(chosen.at, (size_t)chosen.count, sizeof *chosen.at, by_carrier_and_time);
    keep_one_at_a_time(&chosen, replay->hold);
    return chosen;
}

/* The carrier's last point at or before `t`, or NULL. */
static const struct ho_quality_point *point_at(const struct ho_qualities *points,
                                               const struct ho_freq_layer *layer, ho_time t)
{
    int low = 0;

    for (int high = points->count; low < high;) {
        int middle = (low + high) / 2;
        const struct ho_carrier *own = points->at[middle].cell->carrier;

        if (own == &layer->carrier ? points->at[middle].t <= t
                                   : own->object.id < layer->carrier.object.id)
            low = middle + 1;
        else
            high = middle;
    }
    return low && points->at[low - 1].cell->carrier == &layer->carrier ? &points->at[low - 1]
                                                                       : NULL;
}

/* The cell that has a logged SINR at `t`, or NULL. As with levels, near points are joined. */
static const struct ho_cell *logged_sinr(const struct ho_replay *replay,
                                         const struct ho_qualities *points,
                                         const struct ho_freq_layer *layer, ho_time t,
                                         float *sinr_db)
{
    const struct ho_quality_point *point = point_at(points, layer, t);

    if (!point || t - point->t > replay->gap)
        return NULL;
    *sinr_db = point->sinr_db;
    if (point + 1 < points->at + points->count && point[1].cell == point->cell &&
        point[1].t - point->t <= replay->hold)
        *sinr_db += (point[1].sinr_db - point->sinr_db) * (float)(t - point->t) /
                    (float)(point[1].t - point->t);
    return point->cell;
}

void ho_replay_interference(const struct ho_freq_layer *layer, const struct ho_track *track,
                            const float *activity, struct ho_interference *interference)
{
    const struct ho_replay *replay = track->sampling->scenario->replay;
    const struct ho_journey *journey = replay ? ho_journey_of(replay, track->ue) : NULL;
    bool logged =
        journey && !layer->masts.count && layer->cells.count && layer->cells.at[0]->logged;
    struct ho_powers powers = { .activity = activity };
    ho_lanes sinr_db = { 0 };

    HO_EACH_LANE (i) {
        interference->scale[i] =
            !logged || replay->co_channel ? layer->carrier.interference_scale : 0;
        interference->noise_mw[i] = layer->carrier.noise_mw;
    }
    if (!logged || !journey->qualities.count)
        return;
    for (int i = 0; i < HO_LANES; i++)
        powers.cell[i] = logged_sinr(replay, &journey->qualities, layer,
                                     ho_later(ho_lane_time(track, i), journey->start), &sinr_db[i]);
    ho_replay_powers(layer, track, &powers);

    /* Less interference than full load would give is a lighter load. More is from unlisted cells.
     */
    for (int i = 0; i < HO_LANES; i++) {
        float measured_mw = powers.own_mw[i] / ho_from_db(sinr_db[i]);
        float listed_mw = interference->scale[i] * powers.others_mw[i];
        float load = measured_mw / (listed_mw + layer->carrier.noise_mw);

        if (measured_mw > 0) {
            interference->scale[i] *= ho_minf(load, 1);
            interference->noise_mw[i] =
                load < 1 ? load * layer->carrier.noise_mw
                         : ho_maxf(measured_mw - listed_mw, layer->carrier.noise_mw);
        }
    }
}
