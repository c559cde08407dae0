#include "models/channel/replay/interference.h"

#include "core/lua/script.h"
#include "models/channel/path.h"
#include "models/network/world.h"
#include "models/rrc/rlf.h"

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
    const struct ho_cell *serving = NULL;
    int stay = 0;

    HO_EACH (read, ue->qualities) {
        for (; stay < ue->stays.count && ue->stays.at[stay].from <= read->t; stay++)
            serving = replay->cells[ue->stays.at[stay].cell];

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
                                               const struct ho_carrier *carrier, ho_time t)
{
    int low = 0;

    for (int high = points->count; low < high;) {
        int middle = (low + high) / 2;
        const struct ho_carrier *own = points->at[middle].cell->carrier;

        if (own == carrier ? points->at[middle].t <= t : own->object.id < carrier->object.id)
            low = middle + 1;
        else
            high = middle;
    }
    return low && points->at[low - 1].cell->carrier == carrier ? &points->at[low - 1] : NULL;
}

/* The cell that has a logged SINR at `t`, or NULL. As with levels, near points are joined. */
static const struct ho_cell *logged_sinr(const struct ho_replay *replay,
                                         const struct ho_qualities *points,
                                         const struct ho_carrier *carrier, ho_time t,
                                         float *sinr_db)
{
    const struct ho_quality_point *point = point_at(points, carrier, t);

    if (!point || t - point->t > replay->gap)
        return NULL;
    *sinr_db = point->sinr_db;
    if (point + 1 < points->at + points->count && point[1].cell == point->cell &&
        point[1].t - point->t <= replay->hold)
        *sinr_db += (point[1].sinr_db - point->sinr_db) * (float)(t - point->t) /
                    (float)(point[1].t - point->t);
    return point->cell;
}

void ho_replay_interference(const struct ho_carrier *carrier, const struct ho_track *track,
                            struct ho_interference *interference)
{
    const struct ho_replay *replay = track->world->replay;
    const struct ho_journey *journey = replay ? ho_journey_of(replay, track->ue) : NULL;
    bool logged =
        journey && !carrier->masts.count && carrier->cells.count && carrier->cells.at[0]->logged;
    struct ho_powers powers = { 0 };
    ho_lanes sinr_db = { 0 };

    HO_EACH_LANE (i) {
        interference->scale[i] = !logged || replay->co_channel ? carrier->interference_scale : 0;
        interference->noise_mw[i] = carrier->noise_mw;
    }
    if (!logged || !journey->qualities.count)
        return;
    for (int i = 0; i < HO_LANES; i++)
        powers.cell[i] = logged_sinr(replay, &journey->qualities, carrier,
                                     ho_later(ho_lane_time(track, i), journey->start), &sinr_db[i]);
    ho_replay_powers(carrier, track, &powers);

    /* Less interference than full load would give is a lighter load. More is from unlisted cells.
     */
    for (int i = 0; i < HO_LANES; i++) {
        float measured_mw = powers.own_mw[i] / ho_from_db(sinr_db[i]);
        float listed_mw = interference->scale[i] * powers.others_mw[i];
        float load = measured_mw / (listed_mw + carrier->noise_mw);

        if (measured_mw > 0) {
            interference->scale[i] *= ho_minf(load, 1);
            interference->noise_mw[i] = load < 1
                                            ? load * carrier->noise_mw
                                            : ho_maxf(measured_mw - listed_mw, carrier->noise_mw);
        }
    }
}

static bool is_set(struct ho_sim *sim, const char *name)
{
    return ho_override_find(sim, ho_format(&sim->scope, "link_failure.%s", name)) ||
           ho_script_section_names(sim, &ho_link_failure_module, name);
}

/* Real UEs keep their links for seconds at a logged SINR below the usual Qout. That SINR is of one
 * antenna, and a UE decodes with two, so the thresholds are lowered by the gain of combining. */
void ho_replay_set_thresholds(struct ho_world *world)
{
    const double combining_db = 3;
    struct ho_link_failure *p = world->link_failure;

    if (!world->replay || !world->replay->has_qualities || is_set(world->sim, "qout_db") ||
        is_set(world->sim, "qin_db"))
        return;
    p->qout_db -= combining_db;
    p->qin_db -= combining_db;
    p->qout = pow(10, p->qout_db / 10);
    p->qin = pow(10, p->qin_db / 10);
    if (!is_set(world->sim, "outage_db"))
        p->outage_db = p->qout_db;
    ho_note(world->sim,
            ho_format(&world->sim->scope,
                      "link_failure.qout_db is %g and qin_db %g, as suits a logged SINR",
                      p->qout_db, p->qin_db));
}
