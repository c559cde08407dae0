/* What happens to a UE's bearers when it changes cell: MAC reset, RLC and PDCP re-establishment,
 * data forwarding and the end marker (TS 38.300, 9.2.3). */
#pragma once

#include "models/traffic/user_plane.h"

enum ho_forwarding { HO_FORWARD_NONE, HO_FORWARD_TRUE, HO_FORWARD_LOSSLESS, HO_FORWARD_SEAMLESS };

/* How a UE leaves its cell. */
struct ho_departure {
    enum ho_forwarding forwarding;
    const char *fate;                    /* of the packets that are lost by it */
    ho_time trip;                        /* from the source to the target */
    int64_t attempt;                     /* 0 for a link failure */
    double failure_ms;                   /* when that was declared */
    bool late;                           /* the source forwards only once it hears of the success */
    bool keeps_source;                   /* DAPS: until ho_plane_close_other */
    const struct ho_cell *keeps_rlc_for; /* LTM within a site */
};

/* Of a packet on that carrier, in the cell and the UE together. */
ho_time ho_processing_time(const struct ho_core_network *core, const struct ho_carrier *carrier,
                           enum ho_direction direction);

/* The UE's L2, which this makes if need be. */
struct ho_l2 *ho_plane_l2(struct ho_user_plane *plane);

/* After its link has joined a cell, and before it leaves. The second also serves for a UE that goes
 * idle. */
void ho_plane_attach(struct ho_user_plane *plane);
void ho_plane_detach(struct ho_user_plane *plane, const struct ho_departure *departure);

/* From now on the core network sends to the serving cell. */
void ho_plane_switch_path(struct ho_user_plane *plane);

/* Opens a second MAC entity, to a handover's target, and moves the signalling bearer there. */
struct ho_mac_link *ho_plane_open_target(struct ho_user_plane *plane, const struct ho_cell *target);

/* DAPS: uplink flows move there too, once random access has succeeded. */
void ho_plane_move_uplink(struct ho_user_plane *plane);

/* Gives up the second entity, and any RLC that was kept for it. All bearers are the serving cell's
 * again. */
void ho_plane_close_other(struct ho_user_plane *plane);

/* The UE's part in the run ends. What is on its way is dropped with that fate, if there is one. */
void ho_plane_release(struct ho_user_plane *plane, const char *fate);
