#include "policies/papers/uav/tabular.h"

#define PART "q"

enum { FEATURES = 5, PLACE_BITS = 20, CELL_BITS = 17, CLASS_BITS = 3 };

static void list_features(const struct ho_tabular *p, struct ho_feature features[FEATURES])
{
    static const char *const names[] = { "x_m", "y_m", "cell", "sinr_class", "rsrp_class" };

    for (int i = 0; i < FEATURES; i++)
        features[i] = (struct ho_feature){ PART, names[i], 0, i < 2 ? p->bin_m : 1, NAN };
}

static uint64_t append(uint64_t state, int bits, int64_t value)
{
    return state << bits | ((uint64_t)value & ((UINT64_C(1) << bits) - 1));
}

static uint64_t state_of(const struct ho_tabular *p, const struct ho_report *report)
{
    static const float sinr_db[] = { -10, -5, 0, 5, 10, 15 }, rsrp_dbm[] = { -120, -100, -80, -60 };
    uint64_t state = append(0, PLACE_BITS, (int64_t)floor(report->position_m.x / p->bin_m));

    state = append(state, PLACE_BITS, (int64_t)floor(report->position_m.y / p->bin_m));
    state = append(state, CELL_BITS, report->serving.cell);
    state = append(state, CLASS_BITS,
                   ho_class_of(report->serving.value[HO_SINR], sinr_db, HO_COUNT(sinr_db)));
    return append(state, CLASS_BITS,
                  ho_class_of(report->serving.value[HO_RSRP], rsrp_dbm, HO_COUNT(rsrp_dbm)));
}

void ho_tabular_start(const void *self, struct ho_learner *learner, struct ho_host *host)
{
    ho_agent_start(self, &learner->explorer, host);
    if (!learner->table.scope) /* in training the first run's, which outlasts the episodes */
        learner->table.scope = &host->sim->scope;
}

int ho_tabular_triggers(const void *self, struct ho_trigger triggers[HO_MAX_TRIGGERS])
{
    return ho_agent_triggers(HO_RSRP, triggers);
}

/* Fills in the value of each allowed action, and returns the greatest. */
static float appraise(const struct ho_tabular *p, const struct ho_qtable *table, uint64_t state,
                      const struct ho_situation *situation, bool may_move, float values[HO_ACTIONS])
{
    float best = values[0] = ho_q_value(table, state, HO_STAY);

    for (int a = 1; a < HO_ACTIONS; a++) {
        const struct ho_reading *option = situation->options[a];
        bool allowed =
            may_move && option &&
            option->value[HO_RSRP] >= situation->report->serving.value[HO_RSRP] - p->margin_db;

        values[a] = allowed ? ho_q_value(table, state, option->cell) : NAN;
        best = ho_maxf(values[a], best);
    }
    return best;
}

int ho_tabular_decide(const void *self, struct ho_learner *learner, struct ho_host *host,
                      const struct ho_situation *situation, bool may_move, double gate)
{
    const struct ho_tabular *p = self;
    struct ho_last_step *last = host->memory(host, situation->report->ue);
    uint64_t state = state_of(p, situation->report);
    float values[HO_ACTIONS],
        best = appraise(p, &learner->table, state, situation, may_move, values);

    if (last->taken && (p->keep_learning || learner->explorer.training)) {
        double reward = ho_agent_reward(p, &learner->explorer, situation, last->target != HO_STAY);

        ho_q_update(&learner->table, last->state, last->target, reward + p->discount * best,
                    p->learning_rate);
        if (last->state == state)
            appraise(p, &learner->table, state, situation, may_move, values);
    }

    int action = ho_agent_choose(&learner->explorer, situation, values, gate);

    *last =
        (struct ho_last_step){ state, action ? situation->options[action]->cell : HO_STAY, true };
    return last->target;
}

void ho_tabular_train(const void *self, struct ho_learner *learner, struct ho_trainer *trainer)
{
    struct ho_feature features[FEATURES];

    ho_agent_train(self, &learner->explorer, trainer, ho_module_of(self));
    ho_q_save(&learner->table, trainer->knowledge, PART);
    list_features(self, features);
    for (int i = 0; i < FEATURES; i++)
        ho_know_feature(trainer->knowledge, features[i]);
}

void ho_tabular_load(const void *self, struct ho_learner *learner,
                     const struct ho_knowledge *knowledge)
{
    struct ho_feature features[FEATURES];

    list_features(self, features);
    ho_known_features(learner->table.scope, knowledge, PART, features, FEATURES);
    ho_q_load(&learner->table, knowledge, PART);
}
