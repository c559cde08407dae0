/* The UEs of a log: a journey for each stretch between gaps, with the spells in which it hears each
 * cell. */
#include "models/channel/replay_interference.h"
#include "models/geometry/mobility/waypoints.h"
#include "models/network/replay_builder.h"

enum { FADE_DB = 40 };

/* How many items, each starting with a time, are at or before `t`. */
static int count_until(const void *items, int count, size_t size, ho_time t)
{
    int low = 0;

    while (low < count) {
        int middle = (low + count) / 2;

        if (*(const ho_time *)((const char *)items + middle * size) <= t)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

/* The fixes from the last one before `start_s` on, so that no UE walks through all the earlier. */
static struct ho_mobility *path_from(const struct builder *b, const struct ho_log_ue *source,
                                     int *fix, double start_s)
{
    while (*fix + 1 < source->fixes.count && source->fixes.at[*fix + 1].t_s <= start_s)
        ++*fix;
    return ho_waypoints(b->sim, (struct ho_rows){ (double *)(source->fixes.at + *fix),
                                                  source->fixes.count - *fix,
                                                  sizeof(struct ho_log_fix) / sizeof(double) });
}

static void add_journey(struct builder *b, int index, ho_time start, ho_time stop, int *fix)
{
    const struct ho_log_ue *source = &b->log->ues.at[index];
    const struct ho_stay *stays = source->stays.at;
    const char *name = b->log->names.labels.at[index].name;
    struct ho_ue *ue = ho_object_copy(b->sim, b->p->ue);
    int begun = count_until(stays, source->stays.count, sizeof *stays, start);
    struct ho_journey journey = { .start = start };

    ue->name = *name ? name : ue->name;
    ue->start_s = ho_to_seconds(start);
    ue->stop_s = ho_to_seconds(stop);
    if (source->fixes.count && !ue->mobility)
        ue->mobility = path_from(b, source, fix, ue->start_s);
    if (source->stays.count) {
        b->changes_in_gaps +=
            start > source->instants.at[0] && begun && stays[begun - 1].from == start;
        ue->cell = begun ? b->replay->cells[stays[begun - 1].cell] : NULL;
        journey.changes = stays + begun;
        journey.changes_end = stays + count_until(stays, source->stays.count, sizeof *stays, stop);
        b->replay->has_serving = true;
    }
    if (source->pscells.count) {
        const struct ho_stay *pscells = source->pscells.at;

        begun = count_until(pscells, source->pscells.count, sizeof *pscells, start);
        journey.pscells = pscells + begun - (begun > 0);
        if (begun && ue->cell && ue->multi_carrier && journey.pscells->cell >= 0)
            ue->secondary_cells =
                (struct ho_objects){ (void **)&b->replay->cells[journey.pscells->cell], 1 };
        journey.pscells_end =
            pscells + count_until(pscells, source->pscells.count, sizeof *pscells, stop);
    }
    ho_object_add(b->sim, ue);
    HO_PUSH(&b->sim->scope, b->replay->journeys, journey);
}

/* One for each stretch of the log between gaps. */
static void add_journeys(struct builder *b, int index)
{
    const struct ho_log_ue *source = &b->log->ues.at[index];
    const struct ho_ue *pattern = b->p->ue;
    const ho_time *instants = source->instants.at;
    int fix = 0;

    for (int first = 0, end = 1; first < source->instants.count; end++) {
        bool more = end < source->instants.count;

        if (more && instants[end] - instants[end - 1] <= b->replay->gap)
            continue;

        ho_time start = ho_later(instants[first], ho_seconds(pattern->start_s));
        ho_time stop = ho_earlier(instants[end - 1], ho_seconds(pattern->stop_s));

        if (start <= stop)
            add_journey(b, index, start, stop, &fix);
        b->gaps += more;
        b->gap_time += more ? instants[end] - instants[end - 1] : 0;
        first = end;
    }
}

static bool is_of_scg(const struct ho_log *log, int cell)
{
    return log->non_standalone && log->is_nr.at[cell];
}

/* From and until when the log says that the level's cell serves; its own time if it does not. */
static ho_time served(const struct ho_log *log, const struct ho_level_read *level, bool until)
{
    const struct ho_log_ue *source = &log->ues.at[level->ue];
    const struct ho_stay *stays =
        is_of_scg(log, level->cell) ? source->pscells.at : source->stays.at;
    int count = is_of_scg(log, level->cell) ? source->pscells.count : source->stays.count;
    int next = count_until(stays, count, sizeof *stays, level->t);

    if (!next || stays[next - 1].cell != level->cell)
        return level->t;
    if (!until)
        return stays[next - 1].from;
    return next < count ? stays[next].from : source->instants.at[source->instants.count - 1];
}

/* The last level holds until the UE's next row, which is the first to lack the cell, or for as long
 * as the cell serves. */
static void close_spell(const struct builder *b, struct ho_journey *journey,
                        const struct ho_level_read *last, ho_time heard_again, int first)
{
    struct ho_scope *scope = &b->sim->scope;
    const struct ho_log_ue *source = &b->log->ues.at[last->ue];
    int next = count_until(source->instants.at, source->instants.count, sizeof(ho_time), last->t);
    ho_time missed = next < source->instants.count ? source->instants.at[next] : last->t + 1;

    missed = ho_later(missed, served(b->log, last, true));

    ho_time gone = missed + ho_seconds(FADE_DB / b->p->fade_db_per_s);

    HO_PUSH(scope, journey->points, (struct ho_level_point){ missed, last->dbm });
    HO_PUSH(scope, journey->points, (struct ho_level_point){ gone, last->dbm - FADE_DB });
    HO_PUSH(scope, journey->spells,
            (struct ho_spell){ .start = journey->points.at[first].t,
                               .end = ho_earlier(gone, heard_again),
                               .cell = b->replay->cells[last->cell],
                               .first = first,
                               .count = journey->points.count - first });
}

/* The journey whose stretch of the log holds `t`, among one UE's from `first` on. A level before
 * `start_s` counts for the first. */
static struct ho_journey *journey_at(const struct builder *b, int first, ho_time t)
{
    struct ho_journey *journeys = b->replay->journeys.at + first;
    int begun = count_until(journeys, b->replay->journeys.count - first, sizeof *journeys, t);

    return &journeys[begun ? begun - 1 : 0];
}

/* A cell that serves before its first level has that level from then on. Many logs have an NR cell
 * only while it serves, but the UE must have heard it throughout its access to it. */
static ho_time spell_start(const struct builder *b, const struct ho_journey *journey,
                           const struct ho_level_read *level, bool heard_before)
{
    enum { ACCESS_MS = 200 };
    ho_time from = served(b->log, level, false), silent = 0;

    if (!is_of_scg(b->log, level->cell))
        return heard_before ? level->t : from;
    if (heard_before && journey->spells.count &&
        journey->spells.at[journey->spells.count - 1].cell == b->replay->cells[level->cell])
        silent = journey->spells.at[journey->spells.count - 1].end;
    return ho_later(from - ho_ms(ACCESS_MS), silent);
}

static void add_spells(struct builder *b, int first_journey, const struct ho_level_read *level,
                       const struct ho_level_read *end)
{
    struct ho_journey *journey = NULL;
    const struct ho_level_read *previous = NULL;

    for (int first = 0; level < end; level++) {
        ho_time next = level + 1 < end && same_series(level, level + 1) ? level[1].t : HO_NEVER;

        if (next == level->t) {
            b->repeats++;
            continue;
        }
        if (!journey) {
            journey = journey_at(b, first_journey, level->t);
            first = journey->points.count;

            ho_time from = spell_start(b, journey, level, previous && same_series(previous, level));

            if (from < level->t)
                HO_PUSH(&b->sim->scope, journey->points,
                        (struct ho_level_point){ from, level->dbm });
        }
        previous = level;
        HO_PUSH(&b->sim->scope, journey->points, (struct ho_level_point){ level->t, level->dbm });

        /* NR levels may go on through a gap in those of LTE. */
        const struct ho_replay *replay = b->replay;
        bool leaves =
            journey + 1 < replay->journeys.at + replay->journeys.count && next >= journey[1].start;

        if (leaves || next - level->t > ho_earlier(replay->hold, replay->gap)) {
            close_spell(b, journey, level, next, first);
            journey = NULL;
        }
    }
}

void ho_replay_add_ues(struct builder *b)
{
    const struct ho_level_read *level = b->log->levels.at, *all_end = level + b->log->levels.count;

    b->replay->first_ue = b->sim->scenario->ues.count + 1;
    for (int ue = 0; ue < b->log->ues.count; ue++) {
        const struct ho_level_read *end = level;
        int first_journey = b->replay->journeys.count;

        while (end < all_end && end->ue == ue)
            end++;
        add_journeys(b, ue);

        struct ho_qualities qualities =
            ho_qualities_choose(&b->sim->scope, b->replay, &b->log->ues.at[ue]);

        b->qualities += qualities.count;
        for (int i = 0; i < qualities.count; i++)
            b->estimates += qualities.at[i].from_rsrq;
        for (int j = first_journey; j < b->replay->journeys.count; j++)
            b->replay->journeys.at[j].qualities = qualities;
        if (b->replay->journeys.count > first_journey)
            add_spells(b, first_journey, level, end);
        level = end;
    }
    if (!b->replay->journeys.count)
        ho_refuse(b->sim, b->p, "start_s and stop_s leave nothing of %s", b->p->path);
    HO_EACH (journey, b->replay->journeys)
        ho_journey_index(journey);
}
