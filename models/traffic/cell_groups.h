/* The user plane of a UE that can have secondary cells: which cells carry which bearer, and at what
 * rate (TS 37.340, 4.2.2). The master node has every bearer's PDCP, so a change of the SCG never
 * concerns the core network. */
#pragma once

#include "models/traffic/user_plane.h"

/* The PSCell, or an SCell. Its MAC link is open while it is active. */
struct ho_secondary_link {
    struct ho_mac_link mac;
    struct ho_claim *claim; /* which has a cell while it is configured */
};

struct ho_cell_groups {
    struct ho_secondary_link *links; /* the PSCell's first */
    int count;
    bool has_scg;    /* even while it is between two PSCells */
    bool mcg_failed; /* so it is suspended, while T316 runs */
    ho_time resumed; /* when the SCG last came into service or went; HO_NEVER in between */
    ho_time next_flow_control;
    struct ho_flow_control splits[HO_DIRECTIONS];
    struct ho_radio_bearer srb3;
};

static inline struct ho_mac_link *ho_scg_link(const struct ho_cell_groups *groups)
{
    return &groups->links->mac;
}

/* Gives the plane that many secondary links, whose claims are for the caller to set. */
void ho_groups_wire(struct ho_user_plane *plane, int count);

/* Call ho_user_plane_settle before any of what follows. */

/* Opens the SCG's MAC entity for random access, and shares the UE's power with it. */
struct ho_mac_link *ho_groups_open_scg(struct ho_user_plane *plane, const struct ho_cell *pscell);

/* Once that cell serves, SCG and split bearers go through it. */
void ho_groups_connect_scg(struct ho_user_plane *plane);

/* Closes that entity, if it is open. A split bearer goes on in the MCG, and an SCG bearer waits. */
void ho_groups_close_scg(struct ho_user_plane *plane);

/* The same, and the MCG takes over all bearers. */
void ho_groups_release_scg(struct ho_user_plane *plane);

/* A stall of the flows that use the SCG is now that attempt's. */
void ho_groups_blame(struct ho_user_plane *plane, int64_t attempt);

/* The UE stops using a group whose link has failed. */
void ho_groups_suspend(struct ho_user_plane *plane, enum ho_group group);

/* For an SCell that is configured in `mac.group`. */
void ho_scell_activate(struct ho_user_plane *plane, struct ho_secondary_link *scell);
void ho_scell_deactivate(struct ho_user_plane *plane, struct ho_secondary_link *scell);

/* Whether more is waiting in that group than its active cells have taken, as a fluid always is. */
bool ho_group_has_backlog(const struct ho_user_plane *plane, enum ho_group group);

/* Call it at each sample, before the links move on to it. */
void ho_groups_control_flow(struct ho_user_plane *plane);

/* These two are safe in ho_in_parallel. The second divides what the fluids offer among the cells
 * that carry them, in proportion to their rates. */
struct ho_downlink_rates ho_groups_rates(const struct ho_user_plane *plane);
void ho_groups_spread_fluids(struct ho_user_plane *plane);

/* That, and their cells share their airtime again. */
void ho_groups_share_again(struct ho_user_plane *plane);
