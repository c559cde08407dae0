/* A guest's state, and the places where a run turns to it in place of its own models. */
#pragma once

#include "models/network/ue.h"
#include "models/run/ns3/ns3.h"
#include "models/run/run.h"

struct ho_guest_ue {
    struct ho_handover_record attempt; /* under way if it has a `ue` */
    struct ho_failure_record failure;  /* likewise */
    int previous;                      /* the source of the handover that brought it to its cell */
    double completed_ms;
    ho_time joined, connected;
    ho_time reported[HO_MAX_TRIGGERS]; /* in its cell, or 0 */
    double rsrp_dbm, sinr_db, sinr_db_sum;
    int64_t sinr_count;
    double *levels; /* by cell, filtered, in the first trigger's quantity; NaN until measured */
};

struct ho_guest {
    struct ho_simulator simulator;
    struct ho_run *run;
    struct ho_guest_ue *ues;
    int64_t *blocks_used; /* by each cell, in this period */
    struct ho_trigger triggers[HO_MAX_TRIGGERS];
    struct ho_lte_trigger lte_triggers[HO_MAX_TRIGGERS];
    int trigger_count;
    bool ordering; /* the simulator is starting a handover for the policy */
    bool noted_refusal;
};

/* In place of ho_world_prepare, ho_world_start and ho_world_finish. */
void ho_guest_prepare(struct ho_world *world);
void ho_guest_start(struct ho_world *world);
void ho_guest_finish(struct ho_world *world);

/* In place of ho_handover_order and ho_ue_position. */
void ho_guest_order(struct ho_ue *ue, struct ho_cell *target, const struct ho_report *report);
struct ho_vector ho_guest_position(struct ho_ue *ue);

/* If the run is a guest, refuses its policy: "... cannot run in NAME: it `need`". */
void ho_guest_forbid(struct ho_world *world, const char *need);

/* Once the policy has started, checks its triggers. False after an error, which the run holds. */
bool ho_guest_take_triggers(struct ho_guest *guest);

/* Among the guest's own files. */

/* Brings the run up to `now`, does the job, and then whatever that has set off. */
bool ho_guest_do(struct ho_guest *guest, ho_time now, void (*job)(void *), void *argument);

/* Fills in the sample's measured levels. */
void ho_guest_survey(const struct ho_ue *ue, struct ho_sample_record *sample);

/* Publishes the handover and the failure that the end of the run leaves open. */
void ho_guest_cut_short(struct ho_ue *ue);

static inline struct ho_guest_ue *ho_guest_ue(const struct ho_ue *ue)
{
    return &ue->world->guest->ues[ue->object.id - 1];
}

/* Time with a cell, since the warm-up. */
static inline ho_time ho_guest_connected(const struct ho_ue *ue)
{
    const struct ho_guest_ue *own = ho_guest_ue(ue);
    ho_time stay = ho_now(ue->world) - ho_later(own->joined, ue->world->warmup);

    return own->connected + (ue->link.cell ? ho_later(stay, 0) : 0);
}
