/* The network: it owns the layers of every cell and UE, and wires them together. */
#pragma once

#include "models/rrc/policy_host.h"
#include "models/rrc/rrc.h"

/* A UE's layers, in the order that lets a sample, and a tick, each read one stretch of memory. */
struct ho_ue_stack {
    struct ho_network *network;
    struct ho_timer presence; /* for its arrival, and then its departure */
    struct ho_leg leg;
    double counted_from_m;
    int present_index;

    struct ho_user_plane user_plane;
    struct ho_serving_cell pcell;
    struct ho_phy phy;
    struct ho_rrc rrc;
};

struct ho_network {
    struct ho_scenario scenario;
    struct ho_radio radio;
    struct ho_mac mac;
    struct ho_core_network core;
    struct ho_ran ran;

    struct ho_ue_stack *stacks;            /* in order of id */
    HO_LIST(struct ho_ue_stack *) present; /* those that have arrived and not left */
    bool *unfinished;                      /* by index in `present`; see sampling.c */
    HO_LIST(void *) spare_slabs[2]; /* of UEs that have left: without secondary cells, and with */
    struct ho_script_action *spare_actions;
    struct ho_timer first_block, next_sample, next_tick, warmup_end;
};

static inline struct ho_network *ho_network_of(const struct ho_sim *sim)
{
    return HO_OWNER(sim->scenario, struct ho_network, scenario);
}

static inline struct ho_rrc *ho_rrc_of(const struct ho_sim *sim, int ue)
{
    return &ho_network_of(sim)->stacks[ue - 1].rrc;
}

/* Once the script has run, finds its sections and wires each UE's layers. */
void ho_network_connect(struct ho_network *network);

/* Does that, checks the scenario as a whole, and readies the channel and the policy. */
void ho_network_prepare(struct ho_network *network, struct ho_stand_in agent);
void ho_network_start(struct ho_network *network);

/* Closes what is under way at the current time, and publishes the totals. */
void ho_network_finish(struct ho_network *network);

void ho_cell_publish(struct ho_sim *sim, const struct ho_cell *cell);
