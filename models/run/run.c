#include "models/run/run.h"

#include "core/lua/script.h"
#include "models/channel/replay.h"
#include "models/rrc/predictor_host.h"
#include "models/run/run_key.h"
#include "models/run/trained_settings.h"
#include "models/run/training.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { EVENTS_AN_INSTANT_LIMIT = 50 * HO_MAX_UES };

static const struct ho_backend native = { ho_network_prepare, ho_network_start, ho_network_finish };

/* The arguments of a call, for ho_try. */
struct job {
    struct ho_run *run;
    const struct ho_run_options *options;
    int seed, map_seed;
    ho_time until;
    const struct ho_knowledge *knowledge;
    const struct ho_topic *topic;
    struct ho_subscription subscription;
};

struct keeper {
    struct ho_run *run;
    const struct ho_topic *topic;
};

static void keep_early(void *context, const void *record)
{
    const struct keeper *keeper = context;
    struct ho_scope *scope = &keeper->run->sim.scope;

    if (keeper->run->sim.started)
        return;

    void *copy = memcpy(ho_alloc(scope, keeper->topic->size), record, keeper->topic->size);

    if (keeper->topic == &ho_output_topic) {
        struct ho_output_record *output = copy;

        output->text = ho_format(scope, "%s", output->text);
    }
    HO_PUSH(scope, keeper->run->early, (struct ho_early){ keeper->topic, copy });
}

static void choose_policy(struct ho_sim *sim, struct ho_simulation *simulation, const char *name)
{
    const struct ho_module *module = ho_module_find(sim->registry, "policy", name);

    if (!module)
        ho_refuse_module(sim, HO_BAD_ARGUMENT, "--policy", "policy", name);
    HO_EACH (listed, simulation->policies)
        if (ho_module_of(*listed) == module)
            simulation->policy = *listed;
    if (ho_module_of(simulation->policy) != module)
        simulation->policy = ho_script_default(sim, module);
}

static bool seeds_agree(const struct ho_run *run)
{
    const struct ho_simulation *simulation = run->sim.scenario->simulation;

    return simulation->seed == run->sim.seed && simulation->map_seed == run->sim.map_seed;
}

static void load(void *argument)
{
    static const struct ho_topic *const early_topics[] = { &ho_parameter_topic, &ho_override_topic,
                                                           &ho_input_topic,     &ho_metric_topic,
                                                           &ho_note_topic,      &ho_output_topic };
    const struct job *job = argument;
    const struct ho_run_options *options = job->options;
    struct ho_run *run = job->run;
    struct ho_sim *sim = &run->sim;

    ho_sim_init(sim, options->registry ? options->registry : &ho_builtin_registry);
    sim->scenario = &run->network.scenario;
    sim->stop = options->stop;
    sim->seed = job->seed;
    sim->map_seed = job->map_seed;
    *sim->scenario =
        (struct ho_scenario){ .sim = sim,
                              .lender = options->lender,
                              .threads = { .scope = &sim->scope,
                                           .count = options->threads > 0 ? options->threads : 1 } };
    run->backend = options->backend ? options->backend : &native;
    for (int i = 0; i < options->override_count; i++)
        HO_PUSH(&sim->scope, sim->overrides,
                (struct ho_override){
                    .name = ho_format(&sim->scope, "%s", options->overrides[i].name),
                    .value = ho_format(&sim->scope, "%s", options->overrides[i].value) });
    for (int i = 0; i < HO_COUNT(early_topics); i++) {
        struct keeper *keeper = ho_alloc(&sim->scope, sizeof *keeper);

        *keeper = (struct keeper){ run, early_topics[i] };
        ho_subscribe(&sim->bus, keeper->topic, keep_early, keeper);
    }
    ho_script_load(sim, options->path, options->text);
    run->sim.scenario->simulation = ho_script_section(sim, &ho_simulation_module);
}

/* Things that the script made or asked for, and that would quietly do nothing. */
static void check_for_oversights(struct ho_run *run, bool policy_chosen)
{
    struct ho_sim *sim = &run->sim;
    bool policy_named = policy_chosen || run->sim.scenario->simulation->policies.count ||
                        ho_script_sets(sim, &ho_simulation_module, "policy");

    HO_EACH (instances, sim->instances)
        HO_EACH (made, instances->made)
            if (!policy_named && !strcmp(instances->module->kind, "policy") && (*made)->called)
                ho_refuse(sim, *made,
                          "this policy is never used; write simulation { policy = %s { ... } }",
                          ho_module_path(instances->module).text);
    HO_EACH (layer, run->sim.scenario->layers)
        if (!(*layer)->cells.count && !run->sim.scenario->layers.at[0]->carrier.object.called)
            ho_refuse(sim, *layer,
                      "this carrier comes after the cells, which have taken the default one; make "
                      "it first");
    if (sim->script->last_at_s > run->sim.scenario->simulation->duration_s)
        ho_note(sim, ho_format(&sim->scope, "%s: at(%g) is after the run's end at %g s",
                               sim->script->last_at_where, sim->script->last_at_s,
                               run->sim.scenario->simulation->duration_s));
}

static const struct ho_policy_model *policy_of(const struct ho_run *run)
{
    return ho_module_of(run->sim.scenario->simulation->policy);
}

struct ho_learned *ho_run_learner(const struct ho_run *run)
{
    void *predictor = ho_learned_predictor(&run->network.ran);

    return predictor ? predictor : (void *)run->sim.scenario->simulation->policy;
}

struct ho_phrase ho_run_learner_name(const struct ho_run *run)
{
    const struct ho_module *module = ho_module_of(ho_run_learner(run));
    struct ho_phrase name = ho_module_path(module);

    if (module == &policy_of(run)->module)
        snprintf(name.text, sizeof name.text, "%s", module->name);
    return name;
}

static void check_predictor(struct ho_run *run)
{
    const struct ho_prediction *prediction = ho_script_section(&run->sim, &ho_prediction_module);

    if (prediction->predictor && run->backend != &native)
        ho_refuse(&run->sim, prediction, "a predictor cannot run in %s, whose UEs do the measuring",
                  run->sim.scenario->other_simulator);
    if (ho_learned_predictor(&run->network.ran) && policy_of(run)->load)
        ho_refuse(&run->sim, prediction,
                  "%s and policy.%s are both learned, and a run can have only one model",
                  ho_run_learner_name(run).text, policy_of(run)->module.name);
}

/* A log of the serving cell alone shows each cell only once the real network has chosen it. */
static void check_for_neighbours(struct ho_run *run, bool policy_chosen)
{
    const struct ho_replay *replay = run->sim.scenario->replay;
    const char *policy = policy_of(run)->module.name;

    if (!replay || !replay->serving_only || !strcmp(policy, "logged"))
        return;
    HO_EACH (cell, run->sim.scenario->cells)
        if (!(*cell)->logged)
            return;
    ho_raise(&run->sim.scope, policy_chosen ? HO_BAD_ARGUMENT : HO_BAD_INPUT,
             "%s%s: no neighbour has a level, so %s would have nothing to choose from; use "
             "--policy logged, or name the neighbours' columns in replay.columns",
             policy_chosen ? "--policy: " : "", replay->path, policy);
}

void ho_run_make_unique(struct ho_run *run)
{
    if (getentropy(&run->key, sizeof run->key))
        ho_raise(&run->sim.scope, HO_FAILED, "the system has no random bytes for the run's key");
}

static void prepare(void *argument)
{
    const struct job *job = argument;
    struct ho_run *run = job->run;
    struct ho_sim *sim = &run->sim;

    if (!seeds_agree(run))
        ho_refuse(sim, run->sim.scenario->simulation, "the seeds cannot themselves be random");
    if (job->options->policy)
        choose_policy(sim, run->sim.scenario->simulation, job->options->policy);
    run->backend->prepare(&run->network, job->options->agent);
    check_for_neighbours(run, job->options->policy != NULL);
    check_predictor(run);
    run->untaught = (!job->options->agent.self && policy_of(run)->load) ||
                    ho_learned_predictor(&run->network.ran);
    check_for_oversights(run, job->options->policy != NULL);
    run->key = ho_run_key(sim);
    if (policy_of(run)->is_outside || run->backend != &native)
        ho_run_make_unique(run);
    run->setting = ho_hash(ho_overrides_key(sim, HO_SEED_NAME), policy_of(run)->module.name,
                           strlen(policy_of(run)->module.name));
    run->world_key = ho_world_key(sim, HO_SEED_NAME);
    HO_EACH (override, sim->overrides)
        if (!job->options->allow_unread && !ho_override_find(sim, override->name)->read)
            ho_refuse_unread(sim, override);
}

static bool attempt(struct ho_run *run, void (*work)(void *), struct job job)
{
    job.run = run;
    return ho_run_error(run)->status == HO_OK && ho_try(&run->sim.scope, work, &job);
}

struct ho_run *ho_run_open(const struct ho_run_options *options, struct ho_error *error)
{
    struct ho_run *run = calloc(1, sizeof *run);
    struct job job = { .options = options, .seed = 1, .map_seed = 1 };

    if (!run) {
        *error = (struct ho_error){ HO_FAILED, .message = "out of memory" };
        return NULL;
    }
    /* A script may draw before it names its seeds. Then it is run again, with them known. */
    if (attempt(run, load, job) && !seeds_agree(run)) {
        job.seed = run->sim.scenario->simulation->seed;
        job.map_seed = run->sim.scenario->simulation->map_seed;
        ho_scope_close(&run->sim.scope);
        memset(run, 0, sizeof *run);
        attempt(run, load, job);
    }
    if (attempt(run, prepare, job))
        return run;
    *error = *ho_run_error(run);
    ho_run_close(run);
    return NULL;
}

static void listen(void *argument)
{
    const struct job *job = argument;

    ho_subscribe(&job->run->sim.bus, job->topic, job->subscription.listener,
                 job->subscription.context);
    HO_EACH (early, job->run->early)
        if (early->topic == job->topic)
            job->subscription.listener(job->subscription.context, early->record);
}

bool ho_run_listen(struct ho_run *run, const struct ho_topic *topic, ho_listener *listener,
                   void *context)
{
    return attempt(run, listen,
                   (struct job){ .topic = topic, .subscription = { listener, context } });
}

static void teach(void *argument)
{
    const struct job *job = argument;
    const struct ho_knowledge *knowledge = job->knowledge;
    const struct ho_policy_model *policy = policy_of(job->run);
    struct ho_sim *sim = &job->run->sim;
    struct ho_ran *ran = &job->run->network.ran;
    const struct ho_learned *learner = ho_run_learner(job->run);

    if (strcmp(knowledge->policy, ho_run_learner_name(job->run).text) != 0)
        ho_raise(&sim->scope, HO_BAD_INPUT, "%s: a model for %s%s, not %s", knowledge->source,
                 strchr(knowledge->policy, '.') ? "" : "policy.", knowledge->policy,
                 ho_object_path(learner).text);
    if (sim->seed >= HO_FIRST_TRAINING_SEED)
        ho_refuse(sim, sim->scenario->simulation, "seeds from %d up are kept for training",
                  HO_FIRST_TRAINING_SEED);
    if (learner->model)
        ho_adopt_settings(job->run, knowledge);
    ho_inherit_files(job->run, knowledge);
    if (ho_learned_predictor(ran))
        ho_predictor_load(ran, knowledge);
    else {
        ho_policy_start(ran);
        policy->load(sim->scenario->simulation->policy, ho_policy_interface(ran), knowledge);
    }
    HO_EACH (figure, knowledge->figures)
        if (isnan(figure->step)) {
            char *name = ho_format(&sim->scope, "%s", figure->name);

            for (char *dot = name; (dot = strchr(dot, '.'));)
                *dot = '_';
            ho_metric_or_null(sim, 0, name, figure->value);
        }
    job->run->untaught = false;
}

bool ho_run_teach(struct ho_run *run, const struct ho_knowledge *knowledge)
{
    return attempt(run, teach, (struct job){ .knowledge = knowledge });
}

static void advance(void *argument)
{
    const struct job *job = argument;
    struct ho_sim *sim = &job->run->sim;
    ho_time instant = -1;
    int events = 0;

    if (job->run->untaught)
        ho_raise(&sim->scope, HO_FAILED, "%s has not been given a model",
                 ho_object_path(ho_run_learner(job->run)).text);
    if (!sim->started) {
        sim->started = true;
        job->run->backend->start(&job->run->network);
    }
    while (!(sim->stop && *sim->stop) && ho_queue_step(&sim->queue, job->until)) {
        events = sim->queue.now == instant ? events + 1 : 0;
        instant = sim->queue.now;
        if (events > EVENTS_AN_INSTANT_LIMIT)
            ho_refuse(sim, NULL, "time stands still at %g s: events keep scheduling others at once",
                      ho_to_seconds(instant));
    }
}

bool ho_run_until(struct ho_run *run, ho_time until)
{
    return attempt(run, advance,
                   (struct job){ .until = ho_earlier(until, run->sim.scenario->end) });
}

static void finish(void *argument)
{
    struct ho_run *run = ((struct job *)argument)->run;

    run->backend->finish(&run->network);
}

bool ho_run_finish(struct ho_run *run)
{
    return attempt(run, finish, (struct job){ 0 });
}

void ho_run_close(struct ho_run *run)
{
    if (run)
        ho_scope_close(&run->sim.scope);
    free(run);
}

static void close_run(void *run)
{
    ho_run_close(run);
}

void ho_run_entrust(struct ho_scope *scope, struct ho_run *run)
{
    ho_defer(scope, close_run, run);
}

bool ho_policy_is_bound(const struct ho_registry *registry, const char *name)
{
    const struct ho_policy_model *policy = (const void *)ho_module_find(registry, "policy", name);

    return policy && policy->is_bound;
}
