/* One UE's user plane: its flows, its radio bearers and MAC entities, and the totals of what its
 * link could carry. */
#pragma once

#include "core/base/slab.h"
#include "models/traffic/downlink.h"
#include "models/traffic/flow.h"

/* What the user planes of all UEs share. */
struct ho_core_network {
    struct ho_scenario *scenario;
    struct ho_mac *mac;
    const struct ho_downlink *downlink;
    const struct ho_rlc_settings *rlc;
    const struct ho_link_failure *link_failure;
    const struct ho_dual_connectivity *dual_connectivity;
    struct ho_outlet *packets;
    bool status_reports; /* PDCP's, at a change of cell */
};

struct ho_link_totals {
    ho_time connected, heard, outage, gaps, no_data;
    double sinr_db_ns, mbps_ns; /* integrals over time */
};

/* What a UE has only once it has packets or signalling to send. */
struct ho_l2 {
    struct ho_mac_link *serving; /* closed while it has no cell */
    struct ho_mac_link *other;   /* to a handover's target, or after DAPS still to its source */
    bool other_is_source;
    const struct ho_cell *suspended_for; /* the target of an LTM switch that keeps RLC */
    struct ho_radio_bearer srb;          /* SRB1 */
    struct ho_mac_link links[2];
};

struct ho_user_plane {
    const struct ho_ue *ue;
    ho_time counted_from; /* the UE's arrival, or the end of the warm-up */
    struct ho_l2 *l2;
    const struct ho_cell *cell;         /* that serves, or last did */
    struct ho_transfer_record transfer; /* since the UE last left a cell; no `ue` before that */
    ho_time trip;                       /* that forwarding adds */
    bool late_forwarding;
    int steady_count,
        greedy_count; /* of the fluids that now offer a finite rate, and an infinite */
    double steady_mbps;

    /* What every packet reads, and with the rest, every sample. */
    _Alignas(64) const struct ho_core_network *core;
    struct ho_queue *queue;
    struct ho_claim *claim;        /* on the PCell */
    struct ho_cell_groups *groups; /* NULL unless it can have secondary cells */
    ho_time processing[HO_DIRECTIONS];
    ho_time resumed;  /* when it got its cell; HO_NEVER once it has left */
    bool detoured;    /* the core network still sends to the cell that the UE left */
    bool unforwarded; /* and that drops what it gets */
    bool paused;      /* by a measurement gap */
    bool lost;    /* without a cell through a failure, not a handover; RRC sets this and the next */
    bool in_sync; /* it has a cell, and T310 is not running */

    struct ho_flow *flows;
    int flow_count, fluid_count; /* the latter of those whose share is computed */
    struct ho_vicinity *vicinity;
    ho_time settled;
    ho_time no_data; /* since data last could pass while in sync, or the UE joined its cell */
    struct ho_link_totals totals;
};

#define HO_EACH_WITH_BEARER(flow, plane)                                    \
    for (struct ho_flow * (flow) = (plane)->flows;                          \
         (flow) && (flow) < (plane)->flows + (plane)->flow_count; (flow)++) \
        if ((flow)->bearer)

/* Downlink rates, now. */
struct ho_downlink_rates {
    float alone_mbps; /* with its cells to itself */
    float mbps;       /* that it could get */
    float fluid_mbps; /* that its packets leave for its fluids */
};

static inline struct ho_downlink_rates ho_claim_rates(const struct ho_claim *claim)
{
    float alone_mbps = claim->link->alone_mbps;

    return (struct ho_downlink_rates){ alone_mbps, claim->mbps,
                                       ho_maxf(claim->mbps - claim->slots * alone_mbps, 0) };
}

/* Of all the cells that carry the UE's usual bearer. */
struct ho_downlink_rates ho_plane_rates(const struct ho_user_plane *plane);

static inline ho_time ho_plane_now(const struct ho_user_plane *plane)
{
    return plane->queue->now;
}

static inline struct ho_queue *ho_plane_queue(const struct ho_user_plane *plane)
{
    return plane->queue;
}

/* When a packet that PDCP delivers now reaches its application. */
static inline ho_time ho_plane_arrival(const struct ho_user_plane *plane,
                                       enum ho_direction direction,
                                       const struct ho_packet_delays *delays)
{
    return ho_plane_now(plane) +
           (direction == HO_UPLINK
                ? plane->processing[HO_UPLINK] + delays->detour + plane->core->downlink->core
                : 0);
}

/* Starts and ends the UE's flows. */
void ho_user_plane_open(struct ho_user_plane *plane);
void ho_user_plane_close(struct ho_user_plane *plane, bool departed);

/* Brings the totals and the fluids up to now. Call it before anything changes the rate. Safe in
 * ho_in_parallel. */
void ho_user_plane_settle(struct ho_user_plane *plane);

/* A measurement gap starts, and lasts until that time; or with the present time, ends. */
void ho_user_plane_pause(struct ho_user_plane *plane, ho_time until);

/* Forgets the totals so far. */
void ho_user_plane_restart_totals(struct ho_user_plane *plane);
