/* Afzal and Alonso's Q-learner, which `qlearning` runs alone and `prqf` behind a gate. A state is
 * the place, the serving cell, and classes of its SINR and RSRP. An action is a target cell. */
#pragma once

#include "policies/ml/agent.h"
#include "policies/ml/qtable.h"

/* clang-format off */
#define HO_TABULAR_PARAMS(X) \
    HO_AGENT_PARAMS(X) \
    X(NUMBER, learning_rate, 0.01, 0, 1, "Share of the way that an update moves a value") \
    X(FLAG, keep_learning, true, "Whether values are also updated once trained") \
    X(NUMBER, margin_db, 3, -100, 100, "A cell may be chosen if its RSRP is at most this far below the serving cell's")
/* clang-format on */

#define HO_TABULAR_ADJUSTABLE "epsilon|keep_learning"

/* The start of such a policy's instance. */
struct ho_tabular {
    HO_MEMBERS(HO_TABULAR_PARAMS)
};

struct ho_learner {
    struct ho_explorer explorer;
    struct ho_qtable table;
};

/* A UE's memory: its last decision. */
struct ho_last_step {
    uint64_t state;
    int target;
    bool taken;
};

void ho_tabular_start(const void *self, struct ho_learner *learner, struct ho_host *host);
int ho_tabular_triggers(const void *self, struct ho_trigger triggers[HO_MAX_TRIGGERS]);

/* Learns from the UE's last step, and takes the next. `gate` is only published. */
int ho_tabular_decide(const void *self, struct ho_learner *learner, struct ho_host *host,
                      const struct ho_situation *situation, bool may_move, double gate);

void ho_tabular_train(const void *self, struct ho_learner *learner, struct ho_trainer *trainer);
void ho_tabular_load(const void *self, struct ho_learner *learner,
                     const struct ho_knowledge *knowledge);
