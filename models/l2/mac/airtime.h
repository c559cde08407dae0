/* A cell's downlink airtime in the long run, shared fairly (max-min) among its UEs. This is what
 * fluids get, which need no slots. Each UE has the share that it could claim if it wanted all it
 * could get, while the others take what their traffic needs, up to the same. So an idle UE costs
 * the others nothing, and full buffers split what is left. */
#pragma once

#include "models/phy/link.h"

/* That of 5QI 9, and of every fluid whose share is computed. A lower number is more urgent. */
enum { HO_DATA_PRIORITY = 90, HO_SIGNALLING_PRIORITY = 0 };

struct ho_mac;

/* One UE's claim on the airtime of a serving cell. */
struct ho_claim {
    const struct ho_link *link;
    struct ho_mac_cell *cell;       /* NULL while it has none */
    float offered_mbps;             /* by its fluids; infinite with a full buffer */
    float fluid_bits, backlog_bits; /* that wait: of fluids, and of packets */
    float slots_ns, urgent_ns; /* the airtime of its packets in this sample, and the part that goes
                                  before data */
    float slots, urgent;       /* the same in the last, as shares */
    float demand;              /* the share that all but the urgent need */
    float mbps;                /* with the share that it can claim */
    float share;               /* that share, if cells are not shared at every sample */
    int position;              /* among the cell's */
    bool has_traffic;
    void *user; /* for the indication */
};

struct ho_airtime {
    float load, fluid_load; /* smoothed shares in use: in all, and outside slots */
    float load_weight;      /* of one sample */
    float unshared;         /* airtime that has changed hands since it was last shared */
    int receivers;          /* UEs that have traffic; without any, there is nothing to share */
    bool busy, has_fluids;
    HO_LIST(struct ho_claim *) served;
    HO_LIST(float) demands; /* working space */
    struct ho_timer reshare;
};

void ho_airtime_prepare(struct ho_mac_cell *cell);

/* After its link has joined a cell, and before it leaves. */
void ho_claim_join(struct ho_mac *mac, struct ho_claim *claim);
void ho_claim_leave(struct ho_claim *claim);

/* Shares every cell and updates its load. Its UEs' fluids must be settled. */
void ho_share_sample(struct ho_mac *mac);

/* Shares the cell again within this instant. */
void ho_share_soon(struct ho_mac_cell *cell);

/* The same, after that share of its airtime has changed hands. Sharing takes time for every UE and
 * flow, so with many of either, small changes wait until they add up, or for the next sample. */
void ho_share_after(struct ho_mac_cell *cell, float airtime, bool many_flows);

/* Outside its own slots, a cell interferes by its fluids alone. */
void ho_reset_slot_activity(const struct ho_mac_cell *cell);
