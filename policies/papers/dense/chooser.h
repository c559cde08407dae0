/* Mukhtar and others' Q-learner, which `rl` runs alone and `qml` with a tree's advice. One table
 * serves all UEs, and knows nothing of places or cells. An action is one of window.h's choices. */
#pragma once

#include "policies/ml/agent.h"
#include "policies/ml/qtable.h"
#include "policies/papers/dense/window.h"

enum { HO_NO_ADVICE = HO_CHOICES };

/* clang-format off */
#define HO_CHOOSER_PARAMS(X) \
    X(INTEGER, decisions, 65000, 1, 1e9, "How many the table learns from") \
    X(INTEGER, q_episodes, 200, 1, 5000, "Most runs in which to make them") \
    X(NUMBER, q_episode_s, unset, 0, HO_MAX_S, "Length of each; unset, the scenario's") \
    X(NUMBER, learning_rate, 0.1, 0, 1, "Share of the way that an update moves a value") \
    X(NUMBER, discount, 0.9, 0, 0.9999, "Weight of the next decision's value") \
    X(NUMBER, first_epsilon, 0.3, 0, 1, "Chance of a random action in the first decision of training") \
    X(NUMBER, last_epsilon, 0.01, 0, 1, "In the last; it falls evenly") \
    X(NUMBER, epsilon, 0, 0, 1, "Once trained") \
    X(NUMBER, reward_bps_hz, 7.4, 0.001, 1000, "The reward is the mean spectral efficiency until the next decision, over this") \
    X(NUMBER, handover_cost, 0.2, 0, 1e6, "Taken from the reward of a handover") \
    X(NUMBER, failure_cost, 2, 0, 1e6, "Taken from it for each link or handover failure")

#define HO_CHOOSER_DECISION_FIELDS(X, T) \
    X(T, REAL, t_ms, "When the report was sent") \
    X(T, ID, ue, ue, "The UE") \
    X(T, ID, serving, cell, "Its cell") \
    X(T, ID, target, cell, "The cell chosen; NULL to stay") \
    X(T, INTEGER, explored, "1 if the choice was random") \
    X(T, ID, advised, cell, "The cell that the tree advised, which may be the serving one; NULL for `rl`") \
    X(T, REAL, stay_value, "The value of staying") \
    X(T, REAL, best_value, "Of moving to the best neighbour") \
    X(T, REAL, second_value, "Of moving to the second; NULL if there was none")
HO_RECORD(q_decision, HO_CHOOSER_DECISION_FIELDS);
/* clang-format on */

struct ho_chooser_settings {
    HO_CHOOSER_PARAMS(HO_MEMBER)
};

/* Copies them from a policy's instance, which is called `p`. */
#define HO_CHOOSER_SETTING(type, name, ...) .name = p->name,
#define HO_CHOOSER_SETTINGS ((struct ho_chooser_settings){ HO_CHOOSER_PARAMS(HO_CHOOSER_SETTING) })

/* Kept in the instance, after its parameters. */
struct ho_chooser {
    struct ho_chooser_settings settings;
    struct ho_explorer explorer;
    struct ho_qtable table;
    const struct ho_outlet *decisions;
    int updates;
};

/* A UE's memory. */
struct ho_chooser_memory {
    struct ho_history history;
    struct ho_last_choice {
        bool made;
        uint64_t state;
        int choice, reports, failures; /* since it was made */
        double bps_hz_sum;
    } last;
};

void ho_chooser_start(struct ho_chooser *chooser, struct ho_host *host,
                      struct ho_chooser_settings settings);
void ho_chooser_failure(void *self, struct ho_host *host, const struct ho_failure_record *failure);

/* Takes every report in place of ho_window_add, and returns the same. */
bool ho_chooser_hear(const struct ho_chooser *chooser, struct ho_host *host,
                     const struct ho_report *report);

/* Learns from the UE's last choice, and returns the next one's target. `advice` is a choice, which
 * is then part of the state and has a first value of 1, or HO_NO_ADVICE. */
int ho_chooser_decide(struct ho_chooser *chooser, struct ho_host *host,
                      const struct ho_report *report, int advice);

/* `self` is the policy's instance, which makes the decisions. */
void ho_chooser_train(const void *self, struct ho_chooser *chooser, struct ho_trainer *trainer);
void ho_chooser_load(struct ho_chooser *chooser, const struct ho_knowledge *knowledge);
