/* What the files of the ns-3 back end share. */
#pragma once

#include "models/run/ns3/ns3.h"
#include "models/run/run.h"

struct ho_ns3_ue {
    ho_time joined, connected;
    ho_time reported[HO_MAX_TRIGGERS]; /* in its cell, or 0 */
    double rsrp_dbm, sinr_db_sum;
    int64_t sinr_count;
    double *levels; /* by cell, filtered, in the first trigger's quantity; NaN until measured */
};

struct ho_ns3 {
    struct ho_backend backend;
    struct ho_ns3_simulator simulator;
    struct ho_run *run;
    struct ho_ns3_ue *ues;
    int64_t *blocks_used; /* by each cell, in this period */
    struct ho_trigger triggers[HO_MAX_TRIGGERS];
    struct ho_lte_trigger lte_triggers[HO_MAX_TRIGGERS];
    int trigger_count;
    bool ordering; /* the simulator is starting a handover for the policy */
    bool noted_refusal;
};

extern const struct ho_backend ho_ns3_backend;
extern const struct ho_external_ran ho_ns3_ran;

/* Once the policy has started, checks its triggers. False after an error, which the run holds. */
bool ho_ns3_take_triggers(struct ho_ns3 *bridge);

/* Brings the run up to `now`, does the job, and then whatever that has set off. */
bool ho_ns3_do(struct ho_ns3 *bridge, ho_time now, void (*job)(void *), void *argument);

/* Fills in the sample's measured levels. */
void ho_ns3_add_levels(const struct ho_rrc *rrc, struct ho_sample_record *sample);

/* Publishes the UE's failure, if one awaits its recovery. */
void ho_ns3_close_failure(struct ho_rrc *rrc);

static inline struct ho_ns3 *ho_ns3_of(const struct ho_scenario *scenario)
{
    return HO_OWNER(HO_OWNER(scenario->sim, struct ho_run, sim)->backend, struct ho_ns3, backend);
}

static inline struct ho_ns3_ue *ho_ns3_ue(const struct ho_rrc *rrc)
{
    return &ho_ns3_of(rrc->ran->scenario)->ues[rrc->ue->object.id - 1];
}

/* Time with a cell, since the warm-up. */
static inline ho_time ho_ns3_connected(const struct ho_rrc *rrc)
{
    const struct ho_ns3_ue *own = ho_ns3_ue(rrc);
    ho_time stay = ho_rrc_now(rrc) - ho_later(own->joined, rrc->ran->scenario->warmup);

    return own->connected + (ho_pcell(rrc) ? ho_later(stay, 0) : 0);
}
