/* What a handover policy is, and all that it may see and do. It sees what a network could know,
 * never the channel or the future. Cells and UEs are ids. */
#pragma once

#include "models/config/secondary.h"
#include "models/geometry/position.h"
#include "models/policy/outcomes.h"
#include "models/policy/trained_model.h"
#include "models/policy/trigger.h"

enum { HO_STAY = 0, HO_MAX_NEIGHBOURS = 8 };
enum ho_reason { HO_ENTER, HO_REPEAT, HO_LEAVE };
enum ho_traffic_class { HO_EMBB, HO_URLLC, HO_MMTC, HO_TRAFFIC_CLASSES };

/* Filtered values; minus infinity without a signal. */
struct ho_reading {
    int cell;
    float value[HO_QUANTITIES]; /* RSRP in dBm, RSRQ and SINR in dB */
    float load;                 /* share of the cell's airtime in use */
    ho_time entered;            /* when it first met the condition, or HO_NEVER */
    int beam;                   /* its best, from 1 */
};

struct ho_report {
    ho_time sent;
    int ue;
    int trigger; /* the number of the one that sent it */
    enum ho_event event;
    enum ho_reason reason;
    struct ho_vector position_m, velocity_mps;
    struct ho_reading serving;
    int count;
    /* Strongest first by the trigger's quantity, ties by id: the cells that have entered, or for
     * an event that is not about neighbours the best that are measured. */
    struct ho_reading neighbours[HO_MAX_NEIGHBOURS];
};

enum { HO_MAX_SECONDARIES = 1 + HO_MOST_SCELLS };
enum ho_secondary_role { HO_PSCELL, HO_MCG_SCELL, HO_SCG_SCELL };

struct ho_secondary_reading {
    enum ho_secondary_role role;
    struct ho_reading reading;
};

struct ho_cell_facts {
    enum ho_rat rat;
    double freq_mhz, bandwidth_mhz, power_dbm, load;
    double noise_dbm; /* in the band that RSRP refers to */
    struct ho_vector position_m;
    int served;
    bool scg_only;   /* it is on a carrier of dual_connectivity, so it can be no PCell */
    bool aggregated; /* it is on one of carrier_aggregation, so it can be an SCell */
    int beams;
};

/* Below a wide area base station's power (TS 38.104, 6.2.1). */
static inline bool ho_is_small_cell(const struct ho_cell_facts *cell)
{
    return cell->power_dbm <= 38;
}

/* The network that a policy runs in. */
struct ho_host {
    struct ho_sim *sim; /* for memory, errors, random streams, metrics and topics */
    int cell_count, ue_count;
    int threads;    /* that the policy may use; its results must not depend on them */
    ho_time period; /* of measurements */
    double qout_db; /* the SINR below which a link starts to fail; minus infinity if none does */

    /* Sets, replaces or (with NULL) removes a UE's trigger; `number` is 1 to HO_MAX_TRIGGERS. */
    void (*configure)(struct ho_host *host, int ue, int number, const struct ho_trigger *trigger);
    struct ho_cell_facts (*cell)(struct ho_host *host, int cell);
    enum ho_traffic_class (*traffic_class)(struct ho_host *host, int ue);
    bool (*is_greedy)(struct ho_host *host, int ue); /* it takes whatever rate it gets */

    /* What a UE that measures that SINR would get, alone in the cell. */
    double (*rate_mbps)(struct ho_host *host, int cell, double sinr_db);

    /* The tick at which a UE that has a cell, given this trigger now, would first test it on the
     * other carriers that it covers. */
    ho_time (*first_result)(struct ho_host *host, int ue, const struct ho_trigger *trigger);

    /* If the UE has filed its route, gives its place at each of `count` periods from now on. */
    bool (*route)(struct ho_host *host, int ue, struct ho_vector *places_m, int count);

    /* The policy's `ue_size` bytes for that UE, at first zero. */
    void *(*memory)(struct ho_host *host, int ue);

    /* Whether the UE's serving cell is above s-Measure, so that it measures no neighbours. */
    bool (*above_s_measure)(struct ho_host *host, int ue);

    /* For `start` to set: reports take `handover.report_delay_ms`, or no time, and never the
     * signalling bearer, so that those of one tick arrive together. */
    bool reports_in_step;

    /* Keeps the UE on that beam of its cell, until the beam fails or the UE changes cell. With 0,
     * L1 reports decide again. */
    void (*set_beam)(struct ho_host *host, int ue, int beam);

    bool has_candidates; /* some UE's handovers are conditional or LTM */

    /* The first makes that cell the UE's PSCell or an SCell, in place of any that it has there.
     * After either, the customary rules of that cell's section leave the UE alone. */
    void (*add_secondary)(struct ho_host *host, int ue, int cell);
    void (*release_secondary)(struct ho_host *host, int ue, int cell);

    /* Fills in the UE's secondary cells, a PSCell first, and returns how many it has. */
    int (*secondaries)(struct ho_host *host, int ue,
                       struct ho_secondary_reading cells[HO_MAX_SECONDARIES]);

    ho_time ping_pong; /* a return after a shorter stay is one */

    /* `rate_mbps` for that many cells at once, which is quicker. A cell of 0 gives 0. */
    void (*rates_mbps)(struct ho_host *host, const int *cells, const float *sinr_db, float *mbps,
                       int count);

    /* The offset that a cell's UEs add to that neighbour in measurement events and execution
     * conditions, beside its `cio_db`. It is 0 until it is set. */
    void (*set_offset)(struct ho_host *host, int cell, int neighbour, double db);
    double (*offset_db)(struct ho_host *host, int cell, int neighbour);

    /* The lead at which a candidate is used, hysteresis included; NaN if no UE has candidates, or
     * their condition is not A3. */
    double execution_lead_db;

    /* The last of the UE's reports to have reached the policy, or NULL. Its next overwrites it. */
    const struct ho_report *(*latest_report)(struct ho_host *host, int ue);

    /* Has the policy's `timer` called once, after that delay, with that tag. Any number may run. */
    void (*set_timer)(struct ho_host *host, ho_time delay, int tag);
};

struct ho_policy_model;

/* One training run. */
struct ho_episode {
    const struct ho_policy_model *agent;
    void *self; /* the agent's; it starts with the policy's ho_object */
    double duration_s;

    /* As on the command line, whose own they replace. One that is not read is refused. */
    const struct ho_override *overrides;
    int override_count;
};

/* What a learned policy trains with. */
struct ho_trainer {
    struct ho_host *host; /* of a run that never starts, and outlasts the episodes */
    struct ho_knowledge *knowledge;

    /* Runs the scenario on a new training seed, for that long or (with NaN) to its end. `agent`
     * makes the decisions, with the policy's own instance as its `self`. */
    void (*episode)(struct ho_trainer *trainer, const struct ho_policy_model *agent,
                    double duration_s);

    /* The same, with more to choose. */
    void (*play)(struct ho_trainer *trainer, const struct ho_episode *episode);
};

enum { HO_TRAINING_SETS = 10000 };

/* clang-format off */
#define HO_LEARNED_PARAMS(X) \
    X(PATH, model, unset, "A file from `hosim train`; unset, it first trains on seeds of its own") \
    X(INTEGER, training_seed, 1, 1, HO_TRAINING_SETS, "Chooses among sets of training seeds") \
    X(FLAG, train_each_seed, false, "Whether each `seed` has a model of its own, so that intervals include the luck of training")
/* clang-format on */

/* The start of a learned policy's instance. */
struct ho_learned {
    HO_MEMBERS(HO_LEARNED_PARAMS)
};

/* `self` is the instance: its parameters, and any state for the run after them. All but one of
 * the two ways to decide is optional. */
struct ho_policy_model {
    struct ho_module module;
    size_t ue_size;
    bool is_bound;   /* it decides by the true channel, so no network can run it */
    bool is_outside; /* something that no key can capture decides, so no two runs are the same */

    void (*start)(void *self, struct ho_host *host);

    /* Fills in the triggers that every UE starts with, and returns how many. */
    int (*triggers)(const void *self, struct ho_trigger triggers[HO_MAX_TRIGGERS]);

    /* The UE has joined a cell, in whatever way. It keeps its triggers, which start afresh. */
    void (*connect)(void *self, struct ho_host *host, int ue, int cell);

    /* Returns the target, or HO_STAY. One that is `scg_only` becomes the PSCell. */
    int (*decide)(void *self, struct ho_host *host, const struct ho_report *report);

    /* The same for all of an instant's reports at once. */
    void (*decide_all)(void *self, struct ho_host *host, const struct ho_report *reports,
                       int *targets, int count);

    void (*outcome)(void *self, struct ho_host *host, const struct ho_handover_record *handover);

    /* A link or handover failure, told once the UE has a cell again, or is gone. */
    void (*failure)(void *self, struct ho_host *host, const struct ho_failure_record *failure);
    void (*finish)(void *self, struct ho_host *host);

    /* A learned policy has both. `load` comes after `start`, and checks all that it takes. */
    void (*train)(void *self, struct ho_trainer *trainer);
    void (*load)(void *self, struct ho_host *host, const struct ho_knowledge *knowledge);

    /* The parameters that may differ from those that a model was trained with, as "a|b|c". */
    const char *adjustable;

    void (*secondary_change)(void *self, struct ho_host *host,
                             const struct ho_secondary_change_record *change);
    void (*timer)(void *self, struct ho_host *host, int tag);
};

/* The commonest decision: the strongest neighbour of any report but a leaving one. */
static inline int ho_decide_strongest(void *self, struct ho_host *host,
                                      const struct ho_report *report)
{
    return report->count && report->reason != HO_LEAVE ? report->neighbours[0].cell : HO_STAY;
}

static inline const char *ho_reason_name(enum ho_reason reason)
{
    return (const char *[]){ "enter", "repeat", "leave" }[reason];
}

static inline const char *ho_role_name(enum ho_secondary_role role)
{
    return (const char *[]){ "pscell", "mcg_scell", "scg_scell" }[role];
}
