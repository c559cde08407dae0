#include "policies/papers/dense/chooser.h"

#define PART "q"

HO_TOPIC(q_decision, HO_CHOOSER_DECISION_FIELDS, "q_decisions", HO_LEVEL_FULL,
         "Each decision of `rl` and `qml`.");

_Static_assert((int)HO_CHOICES <= HO_ACTIONS, "ho_agent_pick has room for every choice");

/* A state has a digit for each of these, then one for the advice. */
enum { DIGIT = 8 };

static const struct {
    const char *name;
    int count;
    float edges[4];
} classes[] = {
    { "best_class", 4, { -3, 0, 3, 6 } }, { "second_class", 4, { -3, 0, 3, 6 } },
    { "sinr_class", 3, { -6, 0, 6 } },    { "speed_class", 2, { 5, 12 } },
    { "best_load_class", 1, { 0.5F } },
};
enum { FEATURES = HO_COUNT(classes) };

static struct ho_feature feature(int i)
{
    return (struct ho_feature){ PART, classes[i].name, 0, 1, NAN };
}

static double margin_db(const struct ho_report *report, int choice)
{
    return choice <= report->count
               ? report->neighbours[choice - 1].value[HO_RSRP] - report->serving.value[HO_RSRP]
               : -INFINITY;
}

static uint64_t state_of(const struct ho_report *report, int advice)
{
    double values[FEATURES] = { margin_db(report, HO_BEST), margin_db(report, HO_SECOND),
                                report->serving.value[HO_SINR], ho_length(report->velocity_mps),
                                report->neighbours[0].load };
    uint64_t state = 0;

    for (int i = 0; i < FEATURES; i++)
        state = state * DIGIT + ho_class_of(values[i], classes[i].edges, classes[i].count);
    return state * DIGIT + advice;
}

/* The table's values start at 0, so it holds how far each has come from this. */
static float first_value(uint64_t state, int choice)
{
    return (int)(state % DIGIT) == choice;
}

/* Fills in each value, or NaN where there is no such cell, and returns the greatest. */
static float appraise(const struct ho_qtable *table, uint64_t state, const struct ho_report *report,
                      float values[HO_ACTIONS])
{
    float best = -INFINITY;

    for (int a = 0; a < HO_ACTIONS; a++) {
        values[a] = a < HO_CHOICES && ho_window_cell(report, a)
                        ? first_value(state, a) + ho_q_value(table, state, a)
                        : NAN;
        best = ho_maxf(values[a], best);
    }
    return best;
}

static struct ho_last_choice *last_choice(struct ho_host *host, int ue)
{
    return &((struct ho_chooser_memory *)host->memory(host, ue))->last;
}

void ho_chooser_start(struct ho_chooser *chooser, struct ho_host *host,
                      struct ho_chooser_settings settings)
{
    chooser->settings = settings;
    ho_explorer_start(&chooser->explorer, host, settings.epsilon);
    chooser->decisions = ho_outlet(&host->sim->bus, &ho_q_decision_topic);
    if (!chooser->table.scope) /* in training the first run's, which outlasts the episodes */
        chooser->table.scope = &host->sim->scope;
}

void ho_chooser_failure(void *self, struct ho_host *host, const struct ho_failure_record *failure)
{
    last_choice(host, failure->ue)->failures++;
}

bool ho_chooser_hear(const struct ho_chooser *chooser, struct ho_host *host,
                     const struct ho_report *report)
{
    if (chooser->explorer.training) {
        struct ho_last_choice *last = last_choice(host, report->ue);
        const struct ho_reading *serving = &report->serving;

        last->bps_hz_sum += host->rate_mbps(host, serving->cell, serving->value[HO_SINR]) /
                            host->cell(host, serving->cell).bandwidth_mhz;
        last->reports++;
    }
    return ho_window_add(host, report);
}

static void learn(struct ho_chooser *chooser, const struct ho_last_choice *last, float next_value)
{
    const struct ho_chooser_settings *p = &chooser->settings;
    struct ho_explorer *explorer = &chooser->explorer;
    double reward = last->bps_hz_sum / last->reports / p->reward_bps_hz -
                    (last->choice != HO_SERVING) * p->handover_cost -
                    last->failures * p->failure_cost;

    ho_q_update(&chooser->table, last->state, last->choice,
                reward + p->discount * next_value - first_value(last->state, last->choice),
                p->learning_rate);
    explorer->reward_sum += reward;
    explorer->rewards++;
    chooser->updates++;
    explorer->epsilon =
        p->first_epsilon + (p->last_epsilon - p->first_epsilon) * chooser->updates / p->decisions;
}

int ho_chooser_decide(struct ho_chooser *chooser, struct ho_host *host,
                      const struct ho_report *report, int advice)
{
    struct ho_last_choice *last = last_choice(host, report->ue);
    uint64_t state = state_of(report, advice);
    float values[HO_ACTIONS], best = appraise(&chooser->table, state, report, values);
    bool explored = false;

    if (last->made && chooser->explorer.training &&
        chooser->updates < chooser->settings.decisions) {
        learn(chooser, last, best);
        appraise(&chooser->table, state, report, values);
    }

    int choice = ho_agent_pick(&chooser->explorer, values, &explored),
        target = choice == HO_SERVING ? HO_STAY : ho_window_cell(report, choice);

    *last = (struct ho_last_choice){ .made = true, .state = state, .choice = choice };
    ho_publish(chooser->decisions,
               &(struct ho_q_decision_record){
                   ho_to_ms(report->sent), report->ue, report->serving.cell, target, explored,
                   advice == HO_NO_ADVICE ? 0 : ho_window_cell(report, advice), values[HO_SERVING],
                   values[HO_BEST], values[HO_SECOND] });
    return target;
}

void ho_chooser_train(const void *self, struct ho_chooser *chooser, struct ho_trainer *trainer)
{
    const struct ho_chooser_settings *p = &chooser->settings;
    struct ho_explorer *explorer = &chooser->explorer;

    explorer->training = true;
    explorer->epsilon = p->first_epsilon;
    for (int i = 1; i <= p->q_episodes && chooser->updates < p->decisions; i++) {
        trainer->episode(trainer, ho_module_of(self), p->q_episode_s);
        if (explorer->rewards)
            ho_know_figure(trainer->knowledge, "reward", i,
                           explorer->reward_sum / (double)explorer->rewards);
    }
    if (!chooser->updates)
        ho_refuse(trainer->host->sim, self,
                  "there is nothing to learn from: in training no UE had a neighbour near enough "
                  "for two decisions");
    ho_know_figure(trainer->knowledge, "decisions", NAN, chooser->updates);
    ho_q_save(&chooser->table, trainer->knowledge, PART);
    for (int i = 0; i < FEATURES; i++)
        ho_know_feature(trainer->knowledge, feature(i));
}

void ho_chooser_load(struct ho_chooser *chooser, const struct ho_knowledge *knowledge)
{
    struct ho_feature features[FEATURES];

    for (int i = 0; i < FEATURES; i++)
        features[i] = feature(i);
    ho_known_features(chooser->table.scope, knowledge, PART, features, FEATURES);
    ho_q_load(&chooser->table, knowledge, PART);
}
