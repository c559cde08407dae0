#include "models/channel/replay.h"
#include "core/base/asset.h"
#include "models/run/run_key.h"
#include "traces/study/recording.h"
#include "traces/study/study.h"

#include <string.h>

struct replay {
    struct ho_study *study;
    struct ho_run_options options;
    HO_LIST(struct ho_run *) runs;
};

static bool try_run(struct replay *replay, const char *policy, struct ho_error *error)
{
    struct ho_study *study = replay->study;

    replay->options.policy = policy;

    struct ho_run *run = ho_run_open(&replay->options, error);

    if (!run)
        return false;
    ho_run_entrust(&study->scope, run);
    HO_PUSH(&study->scope, replay->runs, run);
    replay->options.lender = replay->runs.at[0]->sim.scenario->replay;
    if (study->batch.note)
        ho_run_listen(run, &ho_note_topic, study->batch.note, study->batch.context);
    return true;
}

/* A setting need only concern one of the policies. */
static void refuse_unread(void *argument)
{
    const struct replay *replay = argument;
    struct ho_sim *sim = &replay->runs.at[0]->sim;

    HO_EACH (override, sim->overrides) {
        bool read = false;

        HO_EACH (run, replay->runs)
            read |= ho_override_find(&(*run)->sim, override->name)->read;
        if (!read)
            ho_refuse_unread(sim, override);
    }
}

static void open_runs(struct replay *replay)
{
    struct ho_scope *scope = &replay->study->scope;
    bool chosen = replay->study->policies.values.count, has_logged = false;
    struct ho_axis policies =
        chosen ? replay->study->policies : ho_axis_parse(scope, "--policy", "a3,rate,hindsight");
    struct ho_error error = { 0 }, ignored = { 0 };
    const char **policy = policies.values.at; /* an axis is never empty */

    do {
        if (!try_run(replay, *policy, &error)) {
            /* Unless others were asked for, a log without neighbours gets its one run. */
            has_logged = !chosen && try_run(replay, "logged", &ignored) &&
                         replay->options.lender->serving_only;
            if (has_logged)
                break;
            ho_pass_on(scope, &error);
        }
        has_logged |= !strcmp(*policy, "logged");
    } while (++policy < policies.values.at + policies.values.count);
    if (!has_logged && replay->options.lender->has_serving && !try_run(replay, "logged", &error))
        ho_pass_on(scope, &error);
    if (!ho_try(&replay->runs.at[0]->sim.scope, refuse_unread, replay))
        ho_pass_on(scope, ho_run_error(replay->runs.at[0]));
}

const char *ho_replay_study(struct ho_study *study, const struct ho_override *overrides, int count,
                            const char *trace)
{
    const struct ho_batch *batch = &study->batch;
    struct ho_override all[count + 1];
    struct replay replay = {
        study, .options = { "replay.lua", ho_asset("scenarios/replay.lua"), all, count + 1,
                            .stop = batch->stop, .allow_unread = true, .registry = batch->registry }
    };
    struct ho_error error = { 0 };
    const char *ids = "";

    for (int i = 0; i <= count; i++)
        all[i] =
            i < count ? overrides[i] : (struct ho_override){ .name = "log", .value = batch->path };
    open_runs(&replay);
    replay.options.lender = NULL; /* training runs may have other settings */
    ho_study_open_trace(study, trace);
    HO_EACH (run, replay.runs) {
        struct ho_recording recording = {
            *run,         &replay.options, batch->trace,
            batch->level, batch->note,     .context = batch->context
        };

        replay.options.policy =
            ((const struct ho_module *)ho_module_of((*run)->sim.scenario->simulation->policy))
                ->name;
        if (!ho_record_once(&recording, &error))
            ho_pass_on(&study->scope, &error);
        if (!recording.complete)
            ho_raise(&study->scope, HO_FAILED, "interrupted; the same command will do the rest");
        ids = ho_format(&study->scope, "%s%s%lld", ids, *ids ? ", " : "", (long long)recording.id);
    }
    return ids;
}
