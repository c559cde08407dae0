/* One UE's user plane: its flows, and the totals of what its link could carry. */
#pragma once

#include "core/base/slab.h"
#include "models/l2/mac/airtime.h"
#include "models/traffic/bearer.h"

/* What the user planes of all UEs share. */
struct ho_core_network {
    struct ho_scenario *scenario;
    const struct ho_downlink *downlink;
    const struct ho_link_failure *link_failure;
    struct ho_outlet *packets;
};

struct ho_link_totals {
    ho_time connected, heard, outage, gaps, no_data;
    double sinr_db_ns, mbps_ns; /* integrals over time */
};

struct ho_user_plane {
    const struct ho_ue *ue;
    ho_time counted_from; /* the UE's arrival, or the end of the warm-up */
    struct ho_bearer bearer;
    struct ho_vicinity *vicinity;
    const struct ho_core_network *core;
    struct ho_claim *claim; /* on the PCell */

    /* RRC sets these three. */
    bool paused;  /* by a measurement gap */
    bool lost;    /* without a cell through a failure, not a handover */
    bool in_sync; /* it has a cell, and T310 is not running */

    ho_time settled;
    ho_time no_data; /* since data last could pass while in sync, or the UE joined its cell */
    struct ho_link_totals totals;
};

static inline ho_time ho_plane_now(const struct ho_user_plane *plane)
{
    return ho_now(plane->core->scenario);
}

/* Brings the totals and the flows up to now. Call it before anything changes the rate. Without
 * packets it is safe in ho_in_parallel. */
void ho_user_plane_settle(struct ho_user_plane *plane);

/* Forgets the totals so far. */
void ho_user_plane_restart_totals(struct ho_user_plane *plane);
