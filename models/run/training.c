#include "models/run/training.h"

#include "core/lua/script.h"
#include "models/rrc/policy_host.h"
#include "models/rrc/predictor_host.h"
#include "models/run/trained_settings.h"

#include <stdlib.h>
#include <string.h>

enum { SEEDS_A_SET = 10000 };

struct training {
    struct ho_trainer trainer;
    struct ho_run_options options;
    const struct ho_training_job *job; /* in place of the policy's own, if given */
    struct ho_run *teacher, *episode;
    int shift, first_seed, episodes;
    double simulated_s;
};

bool ho_run_has_read(const struct ho_run *run, const char *path)
{
    HO_EACH (early, run->early)
        if (early->topic == &ho_input_topic &&
            !strcmp(((const struct ho_input_record *)early->record)->path, path))
            return true;
    return false;
}

uint64_t ho_training_file_bits(const char *path, const char *hash)
{
    struct ho_rng scrambled = { .index = ho_hash_text(ho_hash_text(HO_HASH_START, path), hash) };

    return ho_random_bits(&scrambled) & HO_KEY_TRAINING_BITS;
}

void ho_inherit_files(struct ho_run *run, const struct ho_knowledge *knowledge)
{
    struct ho_scope *scope = &run->sim.scope;

    HO_EACH (file, knowledge->files) {
        if (ho_run_has_read(run, file->path))
            continue;
        run->key ^= ho_training_file_bits(file->path, file->hash);
        ho_publish(ho_outlet(&run->sim.bus, &ho_input_topic),
                   &(struct ho_input_record){ ho_format(scope, "%s", file->path),
                                              ho_format(scope, "%s", file->hash) });
    }
}

static void note_file(void *context, const void *record)
{
    struct ho_knowledge *knowledge = context;
    struct ho_scope *scope = &knowledge->scope;
    const struct ho_input_record *input = record;

    HO_EACH (file, knowledge->files)
        if (!strcmp(file->path, input->path))
            return;
    HO_PUSH(scope, knowledge->files,
            (struct ho_training_file){ ho_format(scope, "%s", input->path),
                                       ho_format(scope, "%s", input->hash) });
}

static struct ho_run *open_run(const struct training *training, struct ho_scope *scope, int seed,
                               const struct ho_episode *episode)
{
    struct ho_run_options options = training->options;
    struct ho_error error = { 0 };
    HO_LIST(struct ho_override) overrides = { 0 };

    for (int i = 0; i < options.override_count; i++)
        HO_PUSH(scope, overrides, options.overrides[i]);
    for (int i = 0; i < episode->override_count; i++)
        HO_PUSH(scope, overrides, episode->overrides[i]);
    HO_PUSH(scope, overrides,
            (struct ho_override){ HO_SEED_NAME, .value = ho_format(scope, "%d", seed) });
    options.overrides = overrides.at;
    options.override_count = overrides.count;
    options.agent = (struct ho_stand_in){ episode->agent, episode->self };
    /* Other settings may leave unread what the teacher's run has read. */
    options.allow_unread |= episode->override_count > 0;

    struct ho_run *run = ho_run_open(&options, &error);

    if (!run)
        ho_pass_on(scope, &error);
    return run;
}

static void end_episode(struct training *training)
{
    struct ho_sim *sim = &training->teacher->sim;

    ho_heed_stop(&sim->scope, sim->stop);
    training->simulated_s += ho_to_seconds(training->episode->sim.queue.now);
    ho_run_close(training->episode);
    training->episode = NULL;
}

static void play(struct ho_trainer *trainer, const struct ho_episode *episode)
{
    struct training *training = HO_OWNER(trainer, struct training, trainer);
    struct ho_sim *sim = &training->teacher->sim;
    void *policy = sim->scenario->simulation->policy;

    if (training->episodes == SEEDS_A_SET)
        ho_refuse(sim, policy, "more than the limit of %d training runs", SEEDS_A_SET);
    training->episode =
        open_run(training, &sim->scope, training->first_seed + training->episodes++, episode);
    ho_run_listen(training->episode, &ho_input_topic, note_file, trainer->knowledge);
    for (int i = 0; i < episode->override_count; i++)
        if (!ho_override_find(&training->episode->sim, episode->overrides[i].name)->read)
            ho_refuse(sim, policy, "training is to set \"%s\", which %s does not read",
                      episode->overrides[i].name, sim->path);
    if (!ho_run_until(training->episode, ho_seconds(episode->duration_s)))
        ho_pass_on(&sim->scope, ho_run_error(training->episode));
    end_episode(training);
}

static void episode(struct ho_trainer *trainer, const struct ho_policy_model *agent,
                    double duration_s)
{
    void *policy = trainer->host->sim->scenario->simulation->policy;

    play(trainer, &(struct ho_episode){ agent, policy, .duration_s = duration_s });
}

static void choose_seeds(struct training *training, struct ho_learned *learner)
{
    if (learner->model)
        ho_refuse(&training->teacher->sim, learner,
                  "training starts from nothing, so %s.model must be unset",
                  ho_object_path(learner).text);
    learner->training_seed = 1 + (learner->training_seed - 1 + training->shift) % HO_TRAINING_SETS;
    training->first_seed = HO_FIRST_TRAINING_SEED + (learner->training_seed - 1) * SEEDS_A_SET;
}

/* Plays a run until it ends, or there are that many examples. */
static void gather_examples(struct training *training, struct ho_prediction_examples *examples,
                            int wanted)
{
    struct ho_sim *sim = &training->teacher->sim;
    struct ho_run *run = training->episode =
        open_run(training, &sim->scope, training->first_seed + training->episodes++,
                 &(struct ho_episode){ 0 });
    const struct ho_scenario *scenario = run->sim.scenario;

    ho_run_listen(run, &ho_input_topic, note_file, training->trainer.knowledge);
    if (!ho_learned_predictor(&run->network.ran))
        ho_refuse(sim, ho_run_learner(training->teacher),
                  "every training seed must have this predictor");
    run->untaught = false;
    run->network.ran.predictor_host->examples = examples;
    for (ho_time until = 0;
         until <= scenario->end && examples->list.count < wanted && !(sim->stop && *sim->stop);
         until += scenario->period)
        if (!ho_run_until(run, until))
            ho_pass_on(&sim->scope, ho_run_error(run));
    if (examples->list.count > wanted)
        examples->list.count = wanted;
    end_episode(training);
}

static void call_predictor(void *argument)
{
    struct training *training = argument;
    struct ho_ran *ran = &training->teacher->network.ran;
    const struct ho_learned_predictor *predictor = ho_learned_predictor(ran);
    struct ho_prediction_examples *examples = ho_alloc(&ran->sim->scope, sizeof *examples);

    examples->scope = &ran->sim->scope;
    choose_seeds(training, ho_run_learner(training->teacher));
    for (int64_t i = 1; i <= predictor->episodes; i++)
        gather_examples(training, examples, (int)(predictor->examples * i / predictor->episodes));
    ho_predictor_train(ran, examples, training->trainer.knowledge);
}

static void call_policy(void *argument)
{
    struct training *training = argument;
    struct ho_ran *ran = &training->teacher->network.ran;
    struct ho_learned *policy = (struct ho_learned *)ran->scenario->simulation->policy;
    const struct ho_policy_model *model = ho_module_of(policy);

    if (!model->train)
        ho_raise(&ran->sim->scope, HO_BAD_INPUT,
                 "policy.%s learns nothing; choose a learned policy with --policy",
                 model->module.name);
    choose_seeds(training, policy);
    ho_policy_start(ran);
    training->trainer.host = ho_policy_interface(ran);
    if (training->job)
        training->job->run(policy, &training->trainer, training->job->context);
    else
        model->train(policy, &training->trainer);
}

static void note_parameter(void *context, const void *record)
{
    struct ho_knowledge *knowledge = context;
    const struct ho_parameter_record *parameter = record;
    const struct ho_value *value = &parameter->value;

    const char *text =
        value->text ? value->text : ho_format(&knowledge->scope, "%.15g", value->number);

    if (!value->text && strtod(text, NULL) != value->number)
        text = ho_format(&knowledge->scope, "%.17g", value->number);
    if ((value->text || isfinite(value->number)) &&
        (!strchr(parameter->name, '.') || !strncmp(parameter->name, "policy.", strlen("policy.")) ||
         !strncmp(parameter->name, "predictor.", strlen("predictor."))))
        ho_know_fact(knowledge, parameter->name, text);
}

static void note_provenance(const struct training *training)
{
    struct ho_knowledge *knowledge = training->trainer.knowledge;
    struct ho_scope *scope = &knowledge->scope;
    const struct ho_sim *sim = &training->teacher->sim;
    const char *path = sim->path, *slash = strrchr(path, '/');

    ho_know_fact(knowledge, "version", HO_VERSION);
    ho_know_fact(knowledge, "scenario", slash ? slash + 1 : path);
    ho_know_fact(knowledge, "script", sim->script->text);
    ho_know_fact(knowledge, "seeds",
                 ho_format(scope, "%d to %d", training->first_seed,
                           training->first_seed + training->episodes - 1));
    ho_know_fact(knowledge, "map_seed",
                 sim->map_seed == sim->seed ? HO_EACH_SEED : ho_format(scope, "%d", sim->map_seed));
    ho_know_fact(knowledge, "simulated_s", ho_format(scope, "%.15g", training->simulated_s));
    HO_EACH (override, sim->overrides)
        if (override->read && strcmp(override->name, HO_SEED_NAME) != 0)
            ho_know_fact(knowledge, "override",
                         ho_format(scope, "%s=%s", override->name, override->value));
    ho_run_listen(training->teacher, &ho_input_topic, note_file, knowledge);
    ho_run_listen(training->teacher, &ho_parameter_topic, note_parameter, knowledge);
}

static void train(void *argument)
{
    struct training *training = argument;
    struct ho_knowledge *knowledge = training->trainer.knowledge;

    training->teacher =
        open_run(training, &knowledge->scope, HO_FIRST_TRAINING_SEED, &(struct ho_episode){ 0 });
    knowledge->policy =
        ho_format(&knowledge->scope, "%s", ho_run_learner_name(training->teacher).text);
    knowledge->source = "the model just trained";

    bool of_predictor = !training->job && ho_learned_predictor(&training->teacher->network.ran);

    if (!ho_try(&training->teacher->sim.scope, of_predictor ? call_predictor : call_policy,
                training))
        ho_pass_on(&knowledge->scope, ho_run_error(training->teacher));
    note_provenance(training);
}

static struct ho_knowledge *run_training(const struct ho_run_options *options, int shift,
                                         const struct ho_training_job *job, struct ho_error *error)
{
    struct ho_knowledge *knowledge = calloc(1, sizeof *knowledge);
    struct training training = {
        .trainer = { .knowledge = knowledge, .episode = episode, .play = play },
        .options = *options,
        .job = job,
        .shift = shift % HO_TRAINING_SETS
    };

    if (!knowledge) {
        *error = (struct ho_error){ HO_FAILED, .message = "out of memory" };
        return NULL;
    }

    bool done = ho_try(&knowledge->scope, train, &training);

    ho_run_close(training.episode);
    ho_run_close(training.teacher);
    if (done)
        return knowledge;
    *error = knowledge->scope.error;
    ho_knowledge_free(knowledge);
    return NULL;
}

struct ho_knowledge *ho_train(const struct ho_run_options *options, int shift,
                              struct ho_error *error)
{
    return run_training(options, shift, NULL, error);
}

bool ho_with_trainer(const struct ho_run_options *options, struct ho_training_job job,
                     struct ho_error *error)
{
    struct ho_knowledge *knowledge = run_training(options, 0, &job, error);
    bool done = knowledge;

    ho_knowledge_free(knowledge);
    return done;
}
