/* What the script has described, and the run's timing. Every layer may read it. */
#pragma once

#include "core/base/parallel.h"
#include "models/config/cell.h"
#include "models/config/ue.h"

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

extern const struct ho_module ho_simulation_module, ho_carrier_module, ho_cell_module, ho_ue_module;

struct ho_scenario {
    struct ho_sim *sim;
    struct ho_simulation *simulation;
    ho_time end, warmup, sample_interval, period;
    int64_t samples_taken;

    HO_LIST(struct ho_freq_layer *) layers; /* one for each carrier */
    HO_LIST(struct ho_cell *) cells;
    HO_LIST(struct ho_ue *) ues;
    struct ho_antenna *default_antennas[2];
    struct ho_geo *geo;             /* the origin that all files in degrees share */
    struct ho_area *area;           /* around the cells, for movers that were given none */
    struct ho_buildings *buildings; /* NULL if the script gives none */
    const struct ho_raster
        *terrain; /* heights above sea level, once the run is prepared; or NULL */
    HO_LIST(const struct ho_horizons *) horizons; /* the tables that pathloss.buildings has made */
    struct ho_radio_maps *radio_maps;             /* NULL if no cell has one */
    struct ho_replay *replay;
    const struct ho_replay *lender; /* another run's, which has read the log already */
    const char *other_simulator;    /* its name, if that has the network */
    bool has_formulas;              /* models in Lua, which run on one thread */
    struct ho_threads threads;
};

static inline ho_time ho_now(const struct ho_scenario *scenario)
{
    return scenario->sim->queue.now;
}

static inline ho_time ho_next_sample(const struct ho_scenario *scenario)
{
    return scenario->samples_taken * scenario->sample_interval;
}

/* Its number. Until the first is taken, the first stands in for it. */
static inline int64_t ho_latest_sample(const struct ho_scenario *scenario)
{
    return scenario->samples_taken - (scenario->samples_taken > 0);
}

/* Of the latest sample, which holds until the next. */
static inline int ho_current_lane(const struct ho_scenario *scenario)
{
    return scenario->samples_taken ? (int)((uint64_t)(scenario->samples_taken - 1) % HO_LANES) : 0;
}

/* NULL for 0. */
static inline struct ho_cell *ho_cell_by_id(const struct ho_scenario *scenario, int id)
{
    return id ? scenario->cells.at[id - 1] : NULL;
}

/* In another simulator, refuses the policy: "... cannot run in NAME: it `need`". */
void ho_require_own_network(const struct ho_scenario *scenario, const char *need);

/* Refuses rows whose first column, a time in seconds, is negative or goes back. */
void ho_check_times(struct ho_sim *sim, const void *object, const char *name,
                    const struct ho_rows *rows);
