/* The deep Q-network that Afzal and Alonso compare with. One network serves all UEs. It learns
 * only in training, so a run reads the model's weights where they lie. */
#include "policies/ml/agent.h"
#include "policies/ml/neural/deep_q.h"

#define PART "network"

/* clang-format off */
#define PARAMS(X) \
    HO_AGENT_PARAMS(X) \
    X(NUMBER, gain_mbps, 0, -1e6, 1e6, "A cell may be chosen if its rate exceeds the serving cell's by more than this") \
    X(INTEGER, units, 64, 1, 1024, "Width of each of the two hidden layers") \
    X(NUMBER, learning_rate, 0.01, 0, 1, "Adam's step size") \
    X(INTEGER, replay, 20000, 1, 10000000, "How many of the latest decisions training remembers") \
    X(INTEGER, batch, 128, 1, 4096, "How many of them an update draws") \
    X(INTEGER, updates, 4, 1, 1000000, "An update follows each decision, up to this many at one instant") \
    X(INTEGER, copy_every, 50, 1, 1000000, "Updates between copies to the target network")
/* clang-format on */

enum { X_BIN, Y_BIN, RAT, CELL, SINR_CLASS, FEATURES };

static const float sinr_edges_db[] = { -10, -7, -4, -1, 2, 5, 8, 12, 18 };

struct dqn {
    HO_MEMBERS(PARAMS)
    struct ho_explorer explorer;
    struct ho_feature features[FEATURES];
    struct ho_neural network;
    struct ho_deep_q *learner; /* only in training */
    ho_time instant;
    int instant_updates;
};
HO_PARAMS_OF(struct dqn, PARAMS);

/* A UE's memory: its last decision. */
struct last_step {
    float state[FEATURES];
    int action;
    bool taken;
};

static void make(struct ho_sim *sim, void *self)
{
    const params *p = self;

    if (p->replay < p->batch)
        ho_refuse(sim, p, "replay (%d) must be at least batch (%d)", p->replay, p->batch);
}

static void start(void *self, struct ho_host *host)
{
    params *p = self;

    ho_agent_start(self, &p->explorer, host);
    p->instant = HO_NEVER;
}

static int triggers(const void *self, struct ho_trigger out[HO_MAX_TRIGGERS])
{
    return ho_agent_triggers(HO_SINR, out);
}

static void measure(const params *p, struct ho_vector position_m, enum ho_rat rat, int cell,
                    double sinr_db, double raw[FEATURES])
{
    raw[X_BIN] = floor(position_m.x / p->bin_m);
    raw[Y_BIN] = floor(position_m.y / p->bin_m);
    raw[RAT] = rat;
    raw[CELL] = cell;
    raw[SINR_CLASS] = ho_class_of(sinr_db, sinr_edges_db, HO_COUNT(sinr_edges_db));
}

/* The features, as yet without scales, and the network, as yet without weights. */
static void build(params *p, struct ho_scope *scope, int most_rows)
{
    const char *names[] = { ho_format(scope, "x_bin_%.15gm", p->bin_m),
                            ho_format(scope, "y_bin_%.15gm", p->bin_m), "rat", "cell",
                            "sinr_class" };
    struct ho_layer layers[] = { ho_dense(p->units),   ho_relu(), ho_dense(p->units), ho_relu(),
                                 ho_dense(HO_ACTIONS), { 0 } };

    for (int i = 0; i < FEATURES; i++)
        p->features[i] = (struct ho_feature){ PART, names[i], NAN, NAN, NAN };
    p->network = ho_neural(scope, (struct ho_shape){ 1, FEATURES }, layers, most_rows);
}

/* Takes each feature to 0 to 1 over the cells' places, RATs and ids, and all SINRs. */
static void fit_scales(params *p, struct ho_host *host)
{
    struct ho_feature *features = p->features;
    double most[FEATURES] = { NAN, NAN, NAN, NAN, NAN }, raw[FEATURES];

    for (int cell = 1; cell <= host->cell_count; cell++) {
        struct ho_cell_facts facts = host->cell(host, cell);

        measure(p, facts.position_m, facts.rat, cell, 0, raw);
        for (int i = 0; i < SINR_CLASS; i++) {
            features[i].offset = fmin(features[i].offset, raw[i]);
            most[i] = fmax(most[i], raw[i]);
        }
    }
    features[SINR_CLASS].offset = 0;
    most[SINR_CLASS] = HO_COUNT(sinr_edges_db);
    for (int i = 0; i < FEATURES; i++)
        features[i].scale = fmax(most[i] - features[i].offset, 1);

    /* Cells along a road span only one axis. */
    features[X_BIN].scale = features[Y_BIN].scale =
        fmax(features[X_BIN].scale, features[Y_BIN].scale);
}

static void find_state(const params *p, const struct ho_situation *situation, float state[FEATURES])
{
    const struct ho_report *report = situation->report;
    double raw[FEATURES];

    measure(p, report->position_m, situation->serving.rat, report->serving.cell,
            report->serving.value[HO_SINR], raw);
    for (int i = 0; i < FEATURES; i++) {
        float scaled = (float)((raw[i] - p->features[i].offset) / p->features[i].scale);

        /* A UE far outside the cells must not swamp the other inputs. */
        state[i] = ho_minf(ho_maxf(scaled, -1), 2);
    }
}

static uint32_t allowed_actions(const params *p, struct ho_host *host,
                                const struct ho_situation *situation)
{
    uint32_t allowed = 1;

    for (int a = 1; a < HO_ACTIONS; a++) {
        const struct ho_reading *option = situation->options[a];

        if (option && host->rate_mbps(host, option->cell, option->value[HO_SINR]) >
                          situation->rate_mbps + p->gain_mbps)
            allowed |= 1U << a;
    }
    return allowed;
}

static void learn(params *p, const struct last_step *last, const struct ho_situation *situation,
                  const float state[FEATURES], uint32_t allowed)
{
    float reward = (float)ho_agent_reward(p, &p->explorer, situation, last->action != HO_STAY);

    ho_deep_q_remember(p->learner,
                       (struct ho_transition){ last->state, last->action, reward, state, allowed });
    if (p->instant != situation->report->sent)
        p->instant_updates = 0;
    p->instant = situation->report->sent;
    if (p->instant_updates++ < p->updates)
        ho_deep_q_update(p->learner);
}

static int decide(void *self, struct ho_host *host, const struct ho_report *report)
{
    params *p = self;
    struct last_step *last = host->memory(host, report->ue), step = { .taken = true };
    struct ho_situation situation = ho_agent_observe(host, report);
    uint32_t allowed = allowed_actions(p, host, &situation);
    float values[HO_ACTIONS];

    find_state(p, &situation, step.state);
    if (p->learner && last->taken)
        learn(p, last, &situation, step.state, allowed);

    const float *all = ho_neural_predict(&p->network, step.state, 1);

    for (int a = 0; a < HO_ACTIONS; a++)
        values[a] = allowed >> a & 1 ? all[a] : NAN;
    step.action = ho_agent_choose(&p->explorer, &situation, values, NAN);
    *last = step;
    return step.action ? situation.options[step.action]->cell : HO_STAY;
}

static void train(void *self, struct ho_trainer *trainer)
{
    params *p = self;
    struct ho_sim *sim = trainer->host->sim;
    struct ho_rng rng = ho_run_rng(sim, "dqn", p->training_seed, 0);
    struct ho_deep_q_settings settings = { p->replay, p->batch, p->copy_every, p->discount,
                                           p->learning_rate };

    build(p, &sim->scope, p->batch);
    fit_scales(p, trainer->host);
    ho_neural_initialise(&p->network, &rng);
    p->learner = ho_deep_q(&p->network, settings, rng);
    ho_agent_train(self, &p->explorer, trainer, ho_module_of(self));
    if (!ho_deep_q_updates(p->learner))
        ho_refuse(sim, p, "training made too few decisions for one batch of %d", p->batch);
    ho_neural_save(&p->network, trainer->knowledge, PART);
    for (int i = 0; i < FEATURES; i++)
        ho_know_feature(trainer->knowledge, p->features[i]);
}

static void load(void *self, struct ho_host *host, const struct ho_knowledge *knowledge)
{
    params *p = self;

    build(p, &host->sim->scope, 1);
    ho_known_features(&host->sim->scope, knowledge, PART, p->features, FEATURES);
    ho_neural_load(&p->network, knowledge, PART);
}

HO_MODULE(ho_policy_model, policy_dqn) = {
    { HO_NAMED("policy", "dqn"), .make = make,
      .doc = "Learned: a neural network's value of staying or moving, by place, cell and SINR." },
    .ue_size = sizeof(struct last_step),
    .start = start,
    .triggers = triggers,
    .decide = decide,
    .train = train,
    .load = load,
    .adjustable = "epsilon",
};
