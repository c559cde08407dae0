/* What the policies that learn by reinforcement share. Each period a UE reports, and the agent
 * stays or moves to the best other cell of one RAT. The next report gives the reward. */
#pragma once

#include "models/policy/policy.h"

/* Action 0 stays; action 1 + rat moves to that RAT. */
enum { HO_ACTIONS = 2 + HO_MMWAVE };
enum { HO_REWARD_SINR, HO_REWARD_RATE };

/* clang-format off */
#define HO_AGENT_PARAMS(X) \
    HO_LEARNED_PARAMS(X) \
    X(INTEGER, episodes, 20, 0, 5000, "Training runs") \
    X(NUMBER, episode_s, unset, 0, HO_MAX_S, "Length of each; unset, the scenario's") \
    X(NUMBER, first_epsilon, 0.1, 0, 1, "Chance of a random action in the first; it falls evenly to `epsilon`") \
    X(ROWS, passes, unset, "duration_s, epsilon", "Any other training runs, in place of those three") \
    X(NUMBER, epsilon, 0.01, 0, 1, "Chance of a random action once trained") \
    X(NUMBER, discount, 0.95, 0, 0.9999, "Weight of the next decision's value") \
    X(CHOICE, reward, sinr, "sinr|rate", "From the next SINR: -1 below 0 dB, -0.5 below 10, 0.5 below 20, else 1; or the next rate over `reward_mbps`, less 1") \
    X(NUMBER, reward_mbps, 30, 0.001, 1e6, "The rate whose reward is 0") \
    X(NUMBER, handover_cost, 0.2, 0, 1e6, "Taken from the reward of a handover") \
    X(NUMBER, bin_m, 100, 1, 1e7, "Positions are rounded down to a grid this wide")

#define HO_DECISION_FIELDS(X, T) \
    X(T, REAL, t_ms, "When the report was sent") \
    X(T, ID, ue, ue, "The UE") \
    X(T, ID, serving, cell, "Its cell") \
    X(T, ID, target, cell, "The cell chosen; NULL to stay") \
    X(T, INTEGER, explored, "1 if the choice was random") \
    X(T, REAL, gate, "The gate's probability of a handover, if the policy has a gate") \
    X(T, REAL, stay_value, "The value of staying") \
    X(T, REAL, lte_value, "Of moving to the best other LTE cell; NULL if that was not allowed") \
    X(T, REAL, nr_value, "The same for NR") \
    X(T, REAL, mmwave_value, "The same for mmWave")
HO_RECORD(decision, HO_DECISION_FIELDS);
/* clang-format on */

/* The start of such a policy's instance. */
struct ho_agent {
    HO_MEMBERS(HO_AGENT_PARAMS)
};

/* Kept in the instance, after its parameters. */
struct ho_explorer {
    double epsilon;
    bool training;
    struct ho_rng rng;
    const struct ho_outlet *decisions;
    double reward_sum; /* of this episode */
    int64_t rewards;
};

/* A report, sorted out. */
struct ho_situation {
    const struct ho_report *report;
    struct ho_cell_facts serving;
    double rate_mbps;
    const struct ho_reading *options[HO_ACTIONS]; /* by action; NULL if there is no such cell */
};

/* For the policy's `start` and `triggers`. */
void ho_agent_start(const void *self, struct ho_explorer *explorer, struct ho_host *host);
int ho_agent_triggers(enum ho_quantity best_by, struct ho_trigger triggers[HO_MAX_TRIGGERS]);

/* The part of ho_agent_start that needs none of those parameters. Training keeps its epsilon. */
void ho_explorer_start(struct ho_explorer *explorer, struct ho_host *host, double epsilon);

struct ho_situation ho_agent_observe(struct ho_host *host, const struct ho_report *report);

/* For the action that led to this situation. */
double ho_agent_reward(const void *self, struct ho_explorer *explorer,
                       const struct ho_situation *next, bool moved);

/* An action among those whose value is not NaN: the best, or by chance any. Ties stay. */
int ho_agent_pick(struct ho_explorer *explorer, const float values[HO_ACTIONS], bool *explored);

/* Picks one, and publishes the decision. */
int ho_agent_choose(struct ho_explorer *explorer, const struct ho_situation *situation,
                    const float values[HO_ACTIONS], double gate);

/* Runs the training episodes under `agent`, and stores each one's mean reward. */
void ho_agent_train(const void *self, struct ho_explorer *explorer, struct ho_trainer *trainer,
                    const struct ho_policy_model *agent);

/* How many of the ascending `edges` the value has reached. */
int ho_class_of(double value, const float *edges, int count);
