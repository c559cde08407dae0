/* Spells are sorted by their start, and searched as a tree whose root is the middle one. */
#include "models/channel/replay.h"

#include "models/channel/freq_layer.h"

#include <stdlib.h>

static int by_start(const void *left, const void *right)
{
    const struct ho_spell *a = left, *b = right;

    return a->start != b->start ? (a->start > b->start) - (a->start < b->start)
                                : a->first - b->first;
}

static ho_time set_reach(struct ho_spell *spells, int low, int high)
{
    int middle = (low + high) / 2;

    if (low == high)
        return 0;
    return spells[middle].reach =
               ho_later(spells[middle].end, ho_later(set_reach(spells, low, middle),
                                                     set_reach(spells, middle + 1, high)));
}

void ho_journey_index(struct ho_journey *journey)
{
    if (journey->spells.count)
        qsort(journey->spells.at, (size_t)journey->spells.count, sizeof(struct ho_spell), by_start);
    set_reach(journey->spells.at, 0, journey->spells.count);
}

struct query {
    const struct ho_journey *journey;
    const struct ho_freq_layer *layer;
    struct ho_cell *const *tracked; /* NULL if rows go by the cell's index */
    ho_lanes *dbm;
    struct ho_heard *heard;   /* if there is one, rows go by the cell's id */
    struct ho_powers *powers; /* if there is one, there are no rows */
    ho_time times[HO_LANES];
};

static void draw(const struct query *q, const struct ho_spell *spell, ho_lanes dbm)
{
    const struct ho_level_point *point = q->journey->points.at + spell->first;
    const struct ho_level_point *last = point + spell->count - 1;

    for (int i = 0; i < HO_LANES; i++) {
        ho_time t = q->times[i];

        if (t < spell->start || t >= spell->end)
            continue;
        /* Strides that double, since the next lane's point is near. */
        for (ptrdiff_t stride = 1; point < last && point[1].t <= t;)
            if (stride <= last - point && point[stride].t <= t) {
                point += stride;
                stride *= 2;
            } else
                stride /= 2;
        dbm[i] = point->dbm;
        if (point < last)
            dbm[i] += (point[1].dbm - point->dbm) * (float)(t - point->t) /
                      (float)(point[1].t - point->t);
    }
}

static void silence(ho_lanes dbm)
{
    HO_EACH_LANE (i)
        dbm[i] = -INFINITY;
}

static void add_power(const struct query *q, const struct ho_spell *spell)
{
    ho_lanes dbm;

    silence(dbm);
    draw(q, spell, dbm);
    for (int i = 0; i < HO_LANES; i++)
        if (q->powers->cell[i] == spell->cell)
            q->powers->own_mw[i] += ho_from_db(dbm[i]);
        else
            q->powers->others_mw[i] +=
                q->powers->activity[spell->cell->object.id] * ho_from_db(dbm[i]);
}

static bool place(const struct query *q, const struct ho_spell *spell)
{
    int row = q->tracked ? 0 : spell->cell->index;

    if (q->powers) {
        add_power(q, spell);
        return true;
    }
    if (q->heard) {
        HO_PUSH(q->heard->scope, q->heard->cells, row);
        row = spell->cell->object.id - 1;
    }
    while (q->tracked && q->tracked[row] != spell->cell)
        if (++row == q->layer->tracked_count)
            return false;
    draw(q, spell, q->dbm[row]);
    return true;
}

static bool search(const struct query *q, int low, int high)
{
    for (int middle = 0; low < high; low = middle + 1) {
        middle = (low + high) / 2;

        const struct ho_spell *spell = &q->journey->spells.at[middle];

        if (spell->reach <= q->times[0])
            break;
        if (!search(q, low, middle))
            return false;
        if (spell->start > q->times[HO_LANES - 1])
            break;
        if (spell->end > q->times[0] && spell->cell->carrier == &q->layer->carrier &&
            !place(q, spell))
            return false;
    }
    return true;
}

static bool ask(struct query q, const struct ho_track *track)
{
    q.journey = ho_journey_of(track->sampling->scenario->replay, track->ue);
    if (!q.journey)
        return true;
    /* A UE that arrives between two samples starts with the earlier one. */
    for (int i = 0; i < HO_LANES; i++)
        q.times[i] = ho_later(ho_lane_time(track, i), q.journey->start);
    return search(&q, 0, q.journey->spells.count);
}

static bool is_all_logged(const struct ho_freq_layer *layer)
{
    return !layer->masts.count && !layer->has_unradiated;
}

void ho_replay_levels(const struct ho_freq_layer *layer, const struct ho_track *track,
                      ho_lanes *dbm)
{
    for (int row = 0; row < layer->cells.count; row++)
        if (layer->cells.at[row]->logged)
            silence(dbm[row]);
    ask((struct query){ .layer = layer, .dbm = dbm }, track);
}

bool ho_replay_tracked(const struct ho_freq_layer *layer, const struct ho_track *track,
                       struct ho_cell *const *tracked, ho_lanes *dbm)
{
    if (!is_all_logged(layer))
        return false;
    for (int index = 0; index < layer->tracked_count; index++)
        silence(dbm[index]);
    return ask((struct query){ .layer = layer, .tracked = tracked, .dbm = dbm }, track);
}

void ho_replay_powers(const struct ho_freq_layer *layer, const struct ho_track *track,
                      struct ho_powers *powers)
{
    ask((struct query){ .layer = layer, .powers = powers }, track);
}

static int by_index(const void *left, const void *right)
{
    return *(const int *)left - *(const int *)right;
}

bool ho_replay_heard(const struct ho_freq_layer *layer, const struct ho_track *track,
                     struct ho_heard *heard, ho_lanes *dbm)
{
    int count = 0;

    if (!is_all_logged(layer))
        return false;
    /* A cell that falls silent is listed once more, for what is worked out from its level. */
    HO_EACH (cell, heard->cells) {
        float *row = dbm[layer->cells.at[*cell]->object.id - 1];

        if (ho_lanes_fold(row, ho_maxf) > -INFINITY)
            heard->cells.at[count++] = *cell;
        silence(row);
    }
    heard->cells.count = count;
    ask((struct query){ .layer = layer, .dbm = dbm, .heard = heard }, track);
    if (heard->cells.count)
        qsort(heard->cells.at, (size_t)heard->cells.count, sizeof(int), by_index);
    count = 0;
    HO_EACH (cell, heard->cells)
        if (!count || *cell != heard->cells.at[count - 1])
            heard->cells.at[count++] = *cell;
    heard->cells.count = count;
    return true;
}
