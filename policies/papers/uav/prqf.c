/* Afzal and Alonso's predictive-reactive framework. Boosted trees learn when A3 would fire, and the
 * Q-learner may move only while they expect it to. */
#include "policies/ml/boost.h"
#include "policies/ml/scores.h"
#include "policies/papers/uav/tabular.h"

#define PART "gate"

/* clang-format off */
#define PARAMS(X) \
    HO_TABULAR_PARAMS(X) \
    X(NUMBER, threshold, 0.8, 0, 1, "The UE stays while the gate's probability is below this") \
    X(INTEGER, gate_episodes, 1, 1, 1000, "Runs under A3 that the gate learns from, before the Q-learner trains") \
    X(NUMBER, gate_episode_s, unset, 0, HO_MAX_S, "Length of each; unset, the scenario's") \
    X(INTEGER, rounds, 500, 1, HO_MAX_ROUNDS, "Trees in the gate") \
    X(INTEGER, depth, 5, 1, HO_MAX_TREE_DEPTH, "Most splits from a tree's root to a leaf") \
    X(NUMBER, boosting_rate, 0.1, 0.0001, 1, "Weight of each tree") \
    X(FLAG, balance, true, "Whether the samples on which A3 fires weigh as much as all the others") \
    X(NUMBER, held_out, 0.2, 0, 0.9, "Share of the samples that score the gate, and do not train it") \
    X(NUMBER, offset_db, 2, -100, 100, "Of that A3: the lead that a neighbour must have") \
    X(NUMBER, hysteresis_db, 3, 0, 100, "Of that A3: added to the lead") \
    X(NUMBER, ttt_ms, 100, 0, HO_MAX_DELAY_MS, "Of that A3: how long the lead must last")
/* clang-format on */

struct prqf {
    HO_MEMBERS(PARAMS)
    struct ho_learner learner;
    struct ho_forest gate;
    struct ho_dataset samples; /* while the gate trains */
};
HO_PARAMS_OF(struct prqf, PARAMS);

/* A UE's memory under A3: its last sample, from 1, and a report that has yet to label one. */
struct pupil {
    int sample;
    bool fired;
    ho_time fired_at;
};

static const char *const names[] = {
    "x_m",          "y_m",         "cell",      "rsrp_dbm",         "sinr_db",
    "best_lte_dbm", "best_nr_dbm", "noise_dbm", "interference_dbm", "rate_mbps",
    "latency_ms",   "on_lte",      "on_nr",
};
enum { FEATURES = HO_COUNT(names) };

enum { FEWEST_FIRED = 10 };

/* The paper's packet and its overhead. */
enum { PACKET_BITS = 1000 + 4000 };

struct sample {
    float features[FEATURES];
};

static float best_dbm(const struct ho_situation *situation, enum ho_rat rat)
{
    const struct ho_reading *other = situation->options[1 + rat];

    return ho_maxf(other ? other->value[HO_RSRP] : -INFINITY,
                   situation->serving.rat == rat ? situation->report->serving.value[HO_RSRP]
                                                 : -INFINITY);
}

/* What SINR leaves once the noise is taken out. Far below the noise that is only rounding. */
static float interference_dbm(const struct ho_reading *serving, float noise_dbm)
{
    float over_noise =
        ho_from_db(serving->value[HO_RSRP] - serving->value[HO_SINR] - noise_dbm) - 1;

    return noise_dbm + ho_to_db(ho_maxf(over_noise, 0.001F));
}

/* From before the decision, so the latency has no interruption in it. Here mmWave counts as NR. */
static struct sample take_sample(const struct ho_situation *situation)
{
    const struct ho_report *report = situation->report;
    float noise_dbm = situation->serving.noise_dbm;

    return (struct sample){ {
        report->position_m.x,
        report->position_m.y,
        report->serving.cell,
        report->serving.value[HO_RSRP],
        report->serving.value[HO_SINR],
        best_dbm(situation, HO_LTE),
        ho_maxf(best_dbm(situation, HO_NR), best_dbm(situation, HO_MMWAVE)),
        noise_dbm,
        interference_dbm(&report->serving, noise_dbm),
        situation->rate_mbps,
        PACKET_BITS / (1000 * situation->rate_mbps),
        situation->serving.rat == HO_LTE,
        situation->serving.rat != HO_LTE,
    } };
}

static int teacher_triggers(const void *self, struct ho_trigger out[HO_MAX_TRIGGERS])
{
    enum { REPORT_INTERVAL_MS = 480 }; /* as policy.a3 has it */
    const params *p = self;
    int count = ho_tabular_triggers(self, out);

    out[count] = (struct ho_trigger){ .event = HO_A3,
                                      .offset_db = p->offset_db,
                                      .hysteresis_db = p->hysteresis_db,
                                      .ttt_ms = p->ttt_ms,
                                      .report_interval_ms = REPORT_INTERVAL_MS };
    return count + 1;
}

/* A3's report labels the last sample taken no later than it, which may arrive just after it. */
static int teacher_decide(void *self, struct ho_host *host, const struct ho_report *report)
{
    struct ho_dataset *samples = &((params *)self)->samples;
    struct pupil *ue = host->memory(host, report->ue);

    if (report->event == HO_A3) {
        ue->fired = true;
        ue->fired_at = report->sent;
        return ho_decide_strongest(self, host, report);
    }

    struct ho_situation situation = ho_agent_observe(host, report);
    struct sample sample = take_sample(&situation);
    int previous = ue->sample;

    ue->sample = 1 + ho_dataset_add(samples, sample.features, 0, report->ue);

    int labelled = ue->fired_at < report->sent ? previous : ue->sample;

    if (ue->fired && labelled)
        samples->rows.at[labelled - 1].label = 1;
    ue->fired = false;
    return HO_STAY;
}

static void gather(params *p, struct ho_trainer *trainer)
{
    const struct ho_policy_model teacher = { *p->object.module, .ue_size = sizeof(struct pupil),
                                             .triggers = teacher_triggers,
                                             .decide = teacher_decide };
    struct ho_sim *sim = trainer->host->sim;

    p->samples = (struct ho_dataset){ &sim->scope, names, .width = FEATURES };
    for (int i = 0; i < p->gate_episodes; i++)
        trainer->episode(trainer, &teacher, p->gate_episode_s);

    int fired = ho_dataset_count(&p->samples, 1);

    if (fired < FEWEST_FIRED)
        ho_refuse(sim, p,
                  "the gate has too little to learn from: A3 fired on %d of %d samples; lower "
                  "offset_db or hysteresis_db, or train for longer",
                  fired, p->samples.rows.count);
    ho_know_figure(trainer->knowledge, PART "_samples", NAN, p->samples.rows.count);
    ho_know_figure(trainer->knowledge, PART "_samples_fired", NAN, fired);
}

/* As a classifier, which is how the paper scores it, and at the threshold at which it opens. */
static void score_gate(const params *p, const struct ho_dataset *held_out,
                       struct ho_knowledge *knowledge)
{
    struct ho_predictions said = { held_out, ho_forest_predict_all(&p->gate, held_out), 1 };

    ho_know_roc(knowledge, PART, &said, 1);
    ho_know_confusion(knowledge, PART, &said, 0.5);
    ho_know_confusion(knowledge, PART "_at_threshold", &said, p->threshold);
}

static void train(void *self, struct ho_trainer *trainer)
{
    params *p = self;
    struct ho_boosting boosting = ho_boosting_for(HO_BINARY);

    gather(p, trainer);

    struct ho_split split =
        ho_dataset_split(&p->samples, HO_BY_CLASS, p->training_seed, p->held_out);

    ho_dataset_clear(&p->samples);
    if (p->balance) {
        ho_dataset_balance(&split.training, 2);
        ho_dataset_balance(&split.held_out, 2); /* so that the two losses can be compared */
    }
    boosting.rounds = p->rounds;
    boosting.depth = p->depth;
    boosting.rate = p->boosting_rate;
    boosting.stop = trainer->host->sim->stop;
    p->gate = ho_boost_part(&boosting, &split, trainer->knowledge, PART);
    score_gate(p, &split.held_out, trainer->knowledge);
    ho_split_clear(&split);
    ho_tabular_train(self, &p->learner, trainer);
}

static void start(void *self, struct ho_host *host)
{
    ho_tabular_start(self, &((params *)self)->learner, host);
}

static void load(void *self, struct ho_host *host, const struct ho_knowledge *knowledge)
{
    params *p = self;

    p->gate = ho_forest_load(&host->sim->scope, knowledge, PART, HO_BINARY, names, FEATURES);
    ho_tabular_load(self, &p->learner, knowledge);
}

static int decide(void *self, struct ho_host *host, const struct ho_report *report)
{
    params *p = self;
    struct ho_situation situation = ho_agent_observe(host, report);
    struct sample sample = take_sample(&situation);
    float probability = 0;

    ho_forest_predict(&p->gate, sample.features, &probability);
    return ho_tabular_decide(self, &p->learner, host, &situation, probability >= p->threshold,
                             probability);
}

HO_MODULE(ho_policy_model, policy_prqf) = {
    { HO_NAMED("policy", "prqf"),
      .doc = "Learned: `qlearning`, which may move only while boosted trees expect A3 to fire." },
    .ue_size = sizeof(struct ho_last_step),
    .start = start,
    .triggers = ho_tabular_triggers,
    .decide = decide,
    .train = train,
    .load = load,
    .adjustable = HO_TABULAR_ADJUSTABLE "|threshold",
};
