/* A cell's airtime, shared fairly (max-min) among its UEs. Each gets the share that it could claim
 * if it wanted all it could get, while the others take what their traffic needs, up to the same.
 * So an idle UE costs the others nothing, and full buffers split what is left equally. */
#pragma once

#include "models/phy/link.h"

/* One UE's claim on the airtime of a serving cell. */
struct ho_claim {
    const struct ho_link *link;
    struct ho_mac_cell *cell; /* NULL while it has none */
    float offered_mbps;       /* infinite with a full buffer */
    float backlog_bits;
    float demand; /* the share of the airtime that those need */
    float mbps;   /* with the share that it can claim */
    int position; /* among the cell's */
    bool has_traffic;
    void *user; /* for the indication */
};

struct ho_mac_cell {
    struct ho_mac *mac;
    const struct ho_cell *config;
    float load;        /* smoothed share of its airtime in use */
    float load_weight; /* of one sample */
    float unshared;    /* airtime that has changed hands since it was last shared */
    int receivers;     /* UEs that have traffic; without any, there is nothing to share */
    bool busy;
    HO_LIST(struct ho_claim *) served;
    HO_LIST(float) demands; /* working space */
    struct ho_timer reshare;
};

/* What the MACs of all cells share. */
struct ho_mac {
    struct ho_scenario *scenario;
    float *activity; /* the radio's */

    /* The claim's rate is about to change, so its user must bring its traffic up to now. */
    void (*settle)(void *user);

    struct ho_mac_cell *cells;
    HO_LIST(struct ho_mac_cell *) busy; /* those that have UEs, or still a load */
};

/* Readies a MAC whose first three members are set. */
void ho_mac_prepare(struct ho_mac *mac);

static inline struct ho_mac_cell *ho_mac_cell(const struct ho_mac *mac, const struct ho_cell *cell)
{
    return &mac->cells[cell->object.id - 1];
}

/* After its link has joined a cell, and before it leaves. */
void ho_claim_join(struct ho_mac *mac, struct ho_claim *claim);
void ho_claim_leave(struct ho_claim *claim);

/* After its link has moved to a new sample. Safe in ho_in_parallel. */
static inline void ho_claim_sample(struct ho_claim *claim)
{
    if (claim->cell && !claim->cell->receivers)
        claim->mbps = claim->link->alone_mbps;
}

/* Shares every cell and updates its load. Its UEs' traffic must be settled. */
void ho_share_sample(struct ho_mac *mac);

/* Shares the cell again within this instant. */
void ho_share_soon(struct ho_mac_cell *cell);

/* The same, after that share of its airtime has changed hands. Sharing takes time for every UE and
 * flow, so with many of either, small changes wait until they add up, or for the next sample. */
void ho_share_after(struct ho_mac_cell *cell, float airtime, bool many_flows);
