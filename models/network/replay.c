/* Makes the cells and UEs of a log, and turns its levels into spells. */
#include "models/network/replay.h"

#include "core/lua/script.h"
#include "models/channel/replay.h"
#include "models/channel/replay_interference.h"
#include "models/geometry/mobility/waypoints.h"
#include "models/rrc/topics.h"

#include <stdlib.h>

/* clang-format off */
#define PARAMS(X) \
    X(PATH, path, required, "The log, a CSV file") \
    X(MAP, columns, unset, "Headings that are not the usual ones, as `{ rsrp_dbm = \"Signal\" }`") \
    X(CHOICE, shape, unset, HO_LOG_SHAPES, "A row for each cell, a column for each, or the serving cell and its neighbours; unset, as the table shows") \
    X(OBJECT, carrier, unset, carrier, "For all its cells, if the log has no column of carriers") \
    X(OBJECT, nr_carrier, unset, carrier, "For the NR cells of a non-standalone log that `carriers` gives none; unset, each of its NR carriers gets a default one") \
    X(FLAG, co_channel, false, "Its cells interfere with each other even if neither the log nor `carrier` says that they share a carrier") \
    X(MAP, carriers, unset, "The carrier for each value in that column; unset, each gets a default one") \
    X(NUMBER, hold_s, unset, 0, HO_MAX_S, "Two levels of a cell at most this far apart are joined by a line; unset, three of the log's steps") \
    X(NUMBER, fade_db_per_s, 3, 0.01, 1e6, "How fast a cell that is no longer listed fades; 40 dB down it is gone") \
    X(NUMBER, gap_s, unset, 0, HO_MAX_S, "A longer time without any level is left out, and the UE returns as a new one; unset, 20, or `hold_s` if that is longer") \
    X(BASE, ue, unset, ue, "For all its UEs: `x_m`, `y_m` and `z_m` are added to the log's, and `start_s` and `stop_s` cut its times")
/* clang-format on */
HO_PARAMS(PARAMS);

enum { FADE_DB = 40, HELD_STEPS = 3, USUAL_GAP_S = 20, STEPS_SAMPLED = 10000 };

struct builder {
    struct ho_sim *sim;
    const params *p;
    const struct ho_log *log;
    struct ho_replay *replay;
    struct ho_carrier *carrier; /* of cells for which the log names none; NULL for the only one */
    int gaps, changes_in_gaps, repeats;
    int qualities, estimates; /* logged SINRs in use, and those of them that are from an RSRQ */
    ho_time gap_time;
};

/* NaN if the log does not tell. An NR-ARFCN's is from TS 38.104, table 5.4.2.1-1. */
static double nr_freq_mhz(const struct ho_log *log, double value)
{
    if (log->nr_carriers == HO_NR_ARFCN)
        value = value < 600000    ? 0.005 * value
                : value < 2016667 ? 3000 + 0.015 * (value - 600000)
                                  : 24250.08 + 0.06 * (value - 2016667);
    return log->nr_carriers != HO_NR_UNKNOWN && value >= 400 && value <= 1e5 ? value : NAN;
}

/* A log gives no bandwidth, so it is the usual one at that frequency. */
static struct ho_carrier *default_nr_carrier(const struct builder *b, double value)
{
    struct ho_carrier *carrier = ho_script_blank(b->sim, &ho_carrier_module);
    double freq_mhz = nr_freq_mhz(b->log, value);

    carrier->rat = HO_NR;
    carrier->freq_mhz = isnan(freq_mhz) ? 3500 : freq_mhz;
    if (isnan(carrier->bandwidth_mhz) && carrier->freq_mhz >= 3000)
        carrier->bandwidth_mhz = 100;
    HO_PUSH(&b->sim->scope, b->sim->objects, &carrier->object);
    return ho_object_add(b->sim, carrier);
}

/* A band's number may stand for one carrier of each RAT, so an LTE carrier is not meant here. */
static struct ho_carrier *nr_carrier_for(const struct builder *b, int cell)
{
    const struct ho_tagged_name *labels = b->log->cells.labels.at;

    HO_EACH (pair, b->p->carriers)
        if (!pair->key.text && pair->key.number == labels[cell].tag && pair->object &&
            pair->object->module == &ho_carrier_module &&
            ((struct ho_carrier *)pair->object)->rat != HO_LTE)
            return (struct ho_carrier *)pair->object;
    if (b->p->nr_carrier)
        return b->p->nr_carrier;
    if (b->p->carriers.count && labels[cell].tag)
        ho_refuse(b->sim, b->p,
                  "carriers needs a carrier with rat = \"nr\" for %.15g, which %s has",
                  labels[cell].tag, b->p->path);
    for (int earlier = cell - 1; earlier >= 0; earlier--)
        if (b->log->is_nr.at[earlier] && labels[earlier].tag == labels[cell].tag)
            return b->replay->cells[earlier]->carrier;
    return default_nr_carrier(b, labels[cell].tag);
}

static struct ho_carrier *carrier_for(const struct builder *b, int cell)
{
    const struct ho_tagged_name *labels = b->log->cells.labels.at;
    double value = labels[cell].tag;

    if (b->log->is_nr.at[cell])
        return nr_carrier_for(b, cell);
    if (!b->log->has_carriers)
        return b->carrier;
    HO_EACH (pair, b->p->carriers)
        if (!pair->key.text && pair->key.number == value && pair->object &&
            pair->object->module == &ho_carrier_module)
            return (struct ho_carrier *)pair->object;
    if (b->p->carriers.count)
        ho_refuse(b->sim, b->p, "carriers needs a carrier for %.15g, which %s has", value,
                  b->p->path);
    for (int earlier = cell - 1; earlier >= 0; earlier--)
        if (!b->log->is_nr.at[earlier] && labels[earlier].tag == value)
            return b->replay->cells[earlier]->carrier;

    struct ho_carrier *carrier = ho_script_default(b->sim, &ho_carrier_module);

    HO_PUSH(&b->sim->scope, b->sim->objects, &carrier->object);
    if (b->log->carriers_in_mhz)
        carrier->freq_mhz = value;
    return carrier;
}

/* Beside a carrier of NR there is no "only one" for the LTE cells to take. */
static struct ho_carrier *common_carrier(const struct builder *b)
{
    bool has_nr = false, has_other = false;

    HO_EACH (is_nr, b->log->is_nr)
        *(*is_nr ? &has_nr : &has_other) = true;
    if (b->p->nr_carrier && (!has_nr || b->p->nr_carrier == b->p->carrier))
        ho_refuse(b->sim, b->p, "%s has %s", b->p->path,
                  has_nr ? "two RATs, so carrier and nr_carrier must differ"
                         : "no NR cells beside LTE ones, so leave out nr_carrier");
    if (b->p->nr_carrier && b->p->nr_carrier->rat == HO_LTE)
        ho_refuse(b->sim, b->p, "nr_carrier needs rat = \"nr\"");
    if (b->p->carrier || b->log->has_carriers || !has_nr || !has_other)
        return b->p->carrier;
    for (int id = 1; id <= b->sim->scenario->layers.count; id++) {
        struct ho_carrier *carrier = ho_object_by_id(b->sim, &ho_carrier_module, id);

        if (carrier->rat == HO_LTE && carrier != b->p->nr_carrier)
            return carrier;
    }
    return ho_make_default(b->sim, "carrier", NULL);
}

static void add_cells(const struct builder *b)
{
    struct ho_scope *scope = &b->sim->scope;
    int count = b->log->cells.labels.count;
    double *silence = ho_alloc(scope, 2 * sizeof *silence);

    if (b->log->has_carriers ? b->p->carrier != NULL : b->p->carriers.count)
        ho_refuse(b->sim, b->p, "%s has %s column of carriers, so give %s", b->p->path,
                  b->log->has_carriers ? "a" : "no",
                  b->log->has_carriers ? "carriers, not carrier" : "carrier, not carriers");
    silence[1] = -INFINITY;
    b->replay->cells = ho_alloc(scope, count * sizeof(struct ho_cell *));
    for (int i = 0; i < count; i++) {
        const struct ho_tagged_name *label = &b->log->cells.labels.at[i];
        struct ho_cell pattern = {
            .object = { .module = &ho_cell_module, .where = b->p->object.where },
            .carrier = carrier_for(b, i),
            .azimuth_deg = NAN,
            .downtilt_deg = NAN,
            .max_ues = -1,
            .levels = { silence, 1, 2 }, /* like a scripted cell, it has no place */
            .name = (b->log->is_nr.at[i] ? label->tag != 0 : b->log->has_carriers)
                        ? ho_format(scope, "%s@%.15g", label->name, label->tag)
                        : label->name,
            .logged = true,
        };

        b->replay->cells[i] = ho_object_add(b->sim, ho_object_copy(b->sim, &pattern));
    }
}

/* A counting sort, which keeps the order of equals. */
static void sort_levels(struct ho_scope *scope, struct ho_log *log, bool by_ue)
{
    int keys = by_ue ? log->ues.count : log->cells.labels.count;

    if (keys == 1)
        return;

    int *starts = ho_alloc(scope, (keys + 1) * sizeof *starts);
    struct ho_level_read *sorted = ho_alloc(scope, log->levels.count * sizeof *sorted);

    HO_EACH (level, log->levels)
        starts[(by_ue ? level->ue : level->cell) + 1]++;
    for (int key = 0; key < keys; key++)
        starts[key + 1] += starts[key];
    HO_EACH (level, log->levels)
        sorted[starts[by_ue ? level->ue : level->cell]++] = *level;
    ho_free(scope, log->levels.at);
    log->levels.at = sorted;
}

static bool same_series(const struct ho_level_read *a, const struct ho_level_read *b)
{
    return a->ue == b->ue && a->cell == b->cell;
}

static int by_length(const void *left, const void *right)
{
    ho_time a = *(const ho_time *)left, b = *(const ho_time *)right;

    return (a > b) - (a < b);
}

static ho_time median_step(const struct builder *b)
{
    const struct ho_level_read *levels = b->log->levels.at;
    int stride = (b->log->levels.count / STEPS_SAMPLED) | 1;
    HO_LIST(ho_time) steps = { 0 };

    for (int i = 1; i < b->log->levels.count; i += stride)
        if (same_series(&levels[i - 1], &levels[i]) && levels[i].t > levels[i - 1].t)
            HO_PUSH(&b->sim->scope, steps, levels[i].t - levels[i - 1].t);
    if (!steps.count)
        return 0;
    qsort(steps.at, (size_t)steps.count, sizeof *steps.at, by_length);
    return steps.at[(steps.count - 1) / 2];
}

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

static void add_ues(struct builder *b)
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

static void check_trigger(void *context, const void *record)
{
    struct ho_sim *sim = context;
    struct ho_replay *replay = sim->scenario->replay;
    const struct ho_trigger_record *trigger = record;

    if (replay->noted_coarse || !(trigger->ttt_ms > 0 && ho_ms(trigger->ttt_ms) < replay->step))
        return;
    replay->noted_coarse = true;
    ho_note(sim, ho_format(&sim->scope,
                           "%s is too coarse for a time-to-trigger of %g ms: it has a level every "
                           "%g ms, and what lies between is interpolated",
                           replay->path, trigger->ttt_ms, ho_to_ms(replay->step)));
}

static void keep_note(void *context, const void *record)
{
    struct ho_sim *sim = context;
    struct ho_replay *replay = sim->scenario->replay;

    if (!replay->log)
        HO_PUSH(&sim->scope, replay->notes, ((const struct ho_note_record *)record)->text);
}

static const struct ho_log *read_log(struct ho_sim *sim, const params *p)
{
    ho_subscribe(&sim->bus, &ho_note_topic, keep_note, sim);

    struct ho_log *log = ho_log_read(sim, p->path, &p->columns, p->shape);

    sort_levels(&sim->scope, log, false);
    sort_levels(&sim->scope, log, true);
    HO_EACH (ue, log->ues)
        HO_EACH (fix, ue->fixes) {
            fix->at_m.x += p->ue->x_m;
            fix->at_m.y += p->ue->y_m;
            fix->at_m.z += p->ue->z_m;
        }
    return log;
}

static const struct ho_log *borrow_log(struct ho_sim *sim, const struct ho_replay *lender)
{
    HO_EACH (note, lender->notes)
        ho_note(sim, *note);
    return lender->log;
}

static const char *source_of_sinr(const struct builder *b)
{
    if (b->qualities)
        return ho_format(&b->sim->scope, "interference follows %d logged SINRs and %d RSRQs",
                         b->qualities - b->estimates, b->estimates);
    if (b->replay->co_channel)
        return "it has no SINR or RSRQ, so outage and rates are those of cells at full load";
    if (b->log->serving_only)
        return "it has no SINR or RSRQ, so outage and rates are those without interference";
    return "it has no SINR or RSRQ, and does not say which cells share a carrier, so outage and "
           "rates are those without interference; if all do, set replay.co_channel=true";
}

static void make(struct ho_sim *sim, void *self)
{
    const params *p = self;
    struct ho_scope *scope = &sim->scope;

    if (sim->scenario->replay)
        ho_refuse(sim, p, "a run replays one log; join them, with a column of UEs");

    struct builder b = { sim, p, .replay = ho_alloc(scope, sizeof *b.replay) };

    sim->scenario->replay = b.replay;
    b.log = b.replay->log =
        sim->scenario->lender ? borrow_log(sim, sim->scenario->lender) : read_log(sim, p);
    b.replay->path = p->path;
    b.replay->serving_only = b.log->serving_only;
    b.replay->step = median_step(&b);
    b.replay->hold = isnan(p->hold_s) ? HELD_STEPS * b.replay->step : ho_seconds(p->hold_s);
    b.replay->gap =
        isnan(p->gap_s) ? ho_later(ho_seconds(USUAL_GAP_S), b.replay->hold) : ho_seconds(p->gap_s);
    b.replay->co_channel =
        p->co_channel || p->carrier || (b.log->co_channel && !b.log->serving_only);
    b.carrier = common_carrier(&b);
    add_cells(&b);
    add_ues(&b);
    b.replay->has_qualities = b.qualities > 0;
    ho_note(sim, ho_format(scope, "%s: %s", p->path, source_of_sinr(&b)));
    ho_subscribe(&sim->bus, &ho_trigger_topic, check_trigger, sim);
    if (b.repeats)
        ho_note(sim,
                ho_format(scope, "%s: skipped %d levels, for a later one of that cell and time",
                          p->path, b.repeats));
    if (b.gaps)
        ho_note(sim, ho_format(scope,
                               "%s: left out %d gaps of over %g s, %g s in all, and %d changes "
                               "across them; after each the UE returns as a new one",
                               p->path, b.gaps, ho_to_seconds(b.replay->gap),
                               ho_to_seconds(b.gap_time), b.changes_in_gaps));
}

void ho_replay_set_scg_carriers(const struct ho_scenario *scenario, struct ho_dual_connectivity *p)
{
    const struct ho_replay *replay = scenario->replay;
    HO_LIST(void *) carriers = { 0 };

    if (!replay || !replay->log->non_standalone)
        return;
    for (int i = 0; i < p->carriers.count; i++)
        HO_PUSH(&scenario->sim->scope, carriers, p->carriers.at[i]);
    for (int cell = 0; cell < replay->log->is_nr.count; cell++) {
        bool wanted = replay->log->is_nr.at[cell];

        HO_EACH (carrier, carriers)
            wanted &= *carrier != replay->cells[cell]->carrier;
        if (wanted)
            HO_PUSH(&scenario->sim->scope, carriers, replay->cells[cell]->carrier);
    }
    p->carriers = (struct ho_objects){ carriers.at, carriers.count };
}

/* Real UEs keep their links for seconds at a logged SINR below the usual Qout. That SINR is of one
 * antenna, and a UE decodes with two, so the thresholds are lowered by the gain of combining. */
void ho_replay_set_thresholds(struct ho_scenario *scenario, struct ho_link_failure *p)
{
    const double combining_db = 3;

    if (!scenario->replay || !scenario->replay->has_qualities ||
        ho_script_sets(scenario->sim, &ho_link_failure_module, "qout_db") ||
        ho_script_sets(scenario->sim, &ho_link_failure_module, "qin_db"))
        return;
    p->qout_db -= combining_db;
    p->qin_db -= combining_db;
    p->qout = pow(10, p->qout_db / 10);
    p->qin = pow(10, p->qin_db / 10);
    if (!ho_script_sets(scenario->sim, &ho_link_failure_module, "outage_db"))
        p->outage_db = p->qout_db;
    ho_note(scenario->sim,
            ho_format(&scenario->sim->scope,
                      "link_failure.qout_db is %g and qin_db %g, as suits a logged SINR",
                      p->qout_db, p->qin_db));
}

HO_MODULE(ho_module, replay_module) = {
    HO_NAMED("replay", NULL),
    .doc = "The cells and UEs of a drive or flight log, whose measured levels take the channel's "
           "place.",
    .role = HO_ENTITY,
    .make = make,
};
