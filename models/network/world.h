/* The simulated world: what the script made, and the loop that samples it. */
#pragma once

#include "core/module/sim.h"

struct ho_ue;

/* Limits, well above any study. */
enum { HO_MAX_CELLS = 100000, HO_MAX_UES = 1000000, HO_MAX_CARRIERS = 256 };
#define HO_MAX_S 1e7
#define HO_MAX_M 1e8
#define HO_MAX_DELAY_MS 3.6e6

/* clang-format off */
#define HO_SIMULATION_PARAMS(X) \
    X(NUMBER, duration_s, unset, 0, HO_MAX_S, "Length of the run, its last instant included; unset, until the last UE leaves, or 60 if one never does") \
    X(NUMBER, warmup_s, 0, 0, HO_MAX_S, "Time at the start that indicators leave out") \
    X(NUMBER, vicinity_ms, unset, 0, 1e4, "Also total each UE's traffic within this time of its handover attempts and failures") \
    X(NUMBER, ping_pong_ms, 1000, 0, HO_MAX_DELAY_MS, "A handover back to the cell before, after a stay shorter than this, is a ping-pong") \
    X(INTEGER, seed, 1, 0, INT32_MAX, "Seed of all that varies between runs") \
    X(INTEGER, map_seed, unset, 0, INT32_MAX, "Seed of the place: random layouts and maps; unset, it is `seed`") \
    X(OBJECT, policy, a3, policy, "Decides the handovers") \
    X(SHELF, policies, unset, policy, "Settings for the policies that `--policy` may choose")
/* clang-format on */

struct ho_simulation {
    HO_MEMBERS(HO_SIMULATION_PARAMS)
};

extern const struct ho_module ho_simulation_module;

/* Stands in for the scenario's policy while one trains. */
struct ho_stand_in {
    const struct ho_policy_model *model;
    void *self;
};

struct ho_world {
    struct ho_sim *sim;
    int threads;
    double thread_credit_s, threads_rest_until_s; /* by the wall clock; no result depends on them */
    struct ho_stand_in agent;
    struct ho_guest *guest; /* if another simulator has the network, and this only mirrors it */

    HO_LIST(struct ho_carrier *) carriers;
    HO_LIST(struct ho_cell *) cells;
    HO_LIST(struct ho_ue *) ues;
    HO_LIST(struct ho_ue *) present; /* those that have arrived and not left */
    HO_LIST(struct ho_cell *) busy;  /* those that have UEs, or still a load */
    struct ho_antenna *default_antennas[2];
    struct ho_geo *geo; /* the origin that all files in degrees share */
    struct ho_replay *replay;
    const struct ho_replay *lender; /* another run's, which has read the log already */
    struct ho_area *area;           /* around the cells, for movers that were given none */

    /* The first value of a pass that was not a number; see finite.h. */
    bool in_pass;
    struct ho_bad_value {
        const void *model;
        const char *what;
        int ue;
        ho_time t;
    } bad_value;

    /* The script's sections, once it has run. */
    struct ho_simulation *simulation;
    struct ho_measurement *measurement;
    struct ho_handover *handover;
    struct ho_link_failure *link_failure;
    struct ho_downlink *downlink;

    ho_time end, warmup, sample_interval, period;
    int64_t samples_taken;
    struct ho_timer opener, sampler, ticker, warmer;

    struct ho_radio *radio;
    struct ho_controller *controller;
    struct ho_attempt *spare_attempts;
    struct ho_order *spare_orders;
    float *activity;  /* by cell id: the share of its power that interferes; 0 for id 0 */
    bool *unfinished; /* by index in `present`, between the two halves of a pass */

    struct {
        struct ho_outlet *event, *report, *sample, *measurement, *packet, *handover, *failure;
    } outlets;
};

static inline ho_time ho_now(const struct ho_world *world)
{
    return world->sim->queue.now;
}

/* Of the latest sample, which holds until the next. */
static inline int ho_current_lane(const struct ho_world *world)
{
    return world->samples_taken ? (int)((uint64_t)(world->samples_taken - 1) % HO_LANES) : 0;
}

/* Finds the script's sections, and the outlets. */
void ho_world_connect(struct ho_world *world);

/* Does that, and checks the scenario as a whole, after the script has run. */
void ho_world_prepare(struct ho_world *world);
void ho_world_start(struct ho_world *world);

/* Closes what is under way at the current time, and publishes the totals. */
void ho_world_finish(struct ho_world *world);

enum { HO_UES_BEYOND_CACHE = 5000 };

/* Calls `work` for each index below `count`, on threads if it is worth it. `work` may change only
 * its own UE or cell, and the thread's scratch space; it must not allocate, publish or schedule. */
void ho_in_parallel(struct ho_world *world, int count, int64_t ns_each,
                    void (*work)(struct ho_world *, int index, int thread));
