/* The `replay` module: it reads a log, has its cells and UEs made, and notes what it assumed. */
#include "models/network/replay.h"

#include "core/lua/script.h"
#include "models/network/replay_builder.h"
#include "models/rrc/topics.h"

#include <stdlib.h>

HO_PARAMS_OF(struct ho_replay_params, HO_REPLAY_PARAMS);

enum { HELD_STEPS = 3, USUAL_GAP_S = 20, STEPS_SAMPLED = 10000 };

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
    ho_replay_add_cells(&b);
    ho_replay_add_ues(&b);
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
