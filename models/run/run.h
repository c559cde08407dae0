/* One run of a scenario, from its script to its last event: where the library starts.
 *
 *     struct ho_run *run = ho_run_open(&(struct ho_run_options){ .path = "city.lua" }, &error);
 *     ho_run_listen(run, &ho_handover_topic, on_handover, NULL);
 *     ok = ho_run_until(run, HO_NEVER) && ho_run_finish(run);
 *     ho_run_close(run);
 *
 * Runs share nothing, so each may have a thread of its own. */
#pragma once

#include "models/network/network.h"

#define HO_SEED_NAME "simulation.seed"

/* So that no policy is ever scored on a seed that it trained on. */
enum { HO_FIRST_TRAINING_SEED = 2000000000 };

/* Every module and topic of the library. */
extern const struct ho_registry ho_builtin_registry;

/* What has the network: hosim's own models, or ns-3. */
struct ho_backend {
    void (*prepare)(struct ho_network *network, struct ho_stand_in agent);
    void (*start)(struct ho_network *network);
    void (*finish)(struct ho_network *network);
};

struct ho_run_options {
    const char *path; /* of the scenario */
    const char *text; /* the scenario itself, if it is not to be read from there */
    const struct ho_override *overrides;
    int override_count;
    const char *policy;               /* by name, in place of the script's */
    int threads;                      /* 0 for one */
    const atomic_int *stop;           /* ho_run_until returns early once this is not 0 */
    bool allow_unread;                /* leave it to the caller to check sim.overrides */
    struct ho_stand_in agent;         /* for training */
    const struct ho_backend *backend; /* NULL for hosim's own */
    const struct ho_replay *lender;   /* of an open run of the same scenario and settings, whose log
                                         is then not read again */
    const struct ho_registry *registry; /* NULL for the built-in one */
};

struct ho_run {
    struct ho_sim sim;
    struct ho_network network;
    const struct ho_backend *backend;
    uint64_t key;       /* equal for runs that give the same results */
    uint64_t setting;   /* equal for runs that differ only in their seed */
    uint64_t world_key; /* equal for runs that differ only in their policy */

    bool untaught; /* its policy or predictor is a learned one, and awaits ho_run_teach */

    /* What was published before anyone could listen. */
    HO_LIST(struct ho_early {
        const struct ho_topic *topic;
        void *record;
    })
    early;
};

/* Runs the script and checks the scenario. NULL, with `error` set, if that fails. */
struct ho_run *ho_run_open(const struct ho_run_options *options, struct ho_error *error);

/* These return false after an error, which ho_run_error then holds; the run can only be closed. */
bool ho_run_listen(struct ho_run *run, const struct ho_topic *topic, ho_listener *listener,
                   void *context);

/* What a model is for: the run's predictor if that is a learned one, and else its policy. The name
 * is the model's for it: a policy's own, or such as "predictor.trees". */
struct ho_learned *ho_run_learner(const struct ho_run *run);
struct ho_phrase ho_run_learner_name(const struct ho_run *run);

/* Gives the learner its model, which must outlast the run. traces/store/model.h gets one. */
bool ho_run_teach(struct ho_run *run, const struct ho_knowledge *knowledge);

/* Runs all events up to and including time `until`, or the run's end if that is sooner. */
bool ho_run_until(struct ho_run *run, ho_time until);

/* Ends the run at the current time and publishes its totals. */
bool ho_run_finish(struct ho_run *run);

void ho_run_close(struct ho_run *run);

/* Gives it a random key, so that a trace never takes it for a run that it has. It can raise. */
void ho_run_make_unique(struct ho_run *run);

/* Has the scope close it. */
void ho_run_entrust(struct ho_scope *scope, struct ho_run *run);

static inline const struct ho_error *ho_run_error(const struct ho_run *run)
{
    return &run->sim.scope.error;
}

/* Whether there is a policy of that name, and it is a bound that no network can run. */
bool ho_policy_is_bound(const struct ho_registry *registry, const char *name);
