/* One UE's RRC, with the network's side of its connection. */
#pragma once

#include "models/l2/mac/beam_manager.h"
#include "models/phy/phy.h"
#include "models/phy/rlm.h"
#include "models/rrc/gaps.h"
#include "models/rrc/handover.h"
#include "models/rrc/l3_filter.h"
#include "models/rrc/meas_id.h"
#include "models/rrc/rlf.h"
#include "models/traffic/user_plane.h"

/* The layers that a UE has once for each cell that serves it. */
struct ho_serving_cell {
    struct ho_beam_manager beams;
    struct ho_rlm rlm;
    struct ho_claim claim;
    struct ho_link link;
};

/* What every measurement period reads comes first. */
struct ho_rrc {
    struct ho_ran *ran;
    struct ho_phy *phy;
    struct ho_serving_cell *primary;
    struct ho_secondaries *secondaries; /* NULL unless it can have any */
    struct ho_l3 l3;
    struct ho_meas_config meas_config;
    struct ho_gaps gaps;

    const struct ho_ue *ue;
    struct ho_user_plane *user_plane;
    struct ho_leg *leg; /* of its path, where it is now */
    bool present;
    bool leaving;  /* its part in the run is ending, or has ended */
    int64_t epoch; /* counts changes of cell, so that late messages can be told apart */
    struct ho_handovers handovers;
    struct ho_rlf rlf;
    void *policy_memory;
};

/* For a radio and a MAC whose PHYs have their RRC as `user`. */
extern const struct ho_phy_indications ho_rrc_from_phy;
extern const struct ho_mac_indications ho_rrc_from_mac;

static inline struct ho_link *ho_pcell_link(const struct ho_rrc *rrc)
{
    return &rrc->primary->link;
}

/* NULL during a handover's execution and after a failure. */
static inline struct ho_cell *ho_pcell(const struct ho_rrc *rrc)
{
    return ho_pcell_link(rrc)->cell;
}

static inline struct ho_queue *ho_rrc_queue(const struct ho_rrc *rrc)
{
    return &rrc->ran->sim->queue;
}

static inline ho_time ho_rrc_now(const struct ho_rrc *rrc)
{
    return ho_rrc_queue(rrc)->now;
}

/* What carries RRC's messages: the MCG, unless that has failed while T316 runs. */
static inline enum ho_group ho_signalling_group(const struct ho_rrc *rrc)
{
    return rrc->rlf.state == HO_MCG_FAILED ? HO_SCG : HO_MCG;
}

const struct ho_cell *ho_signalling_cell(const struct ho_rrc *rrc);

/* For any serving cell: its PHY, its airtime and its place in the cell. */
void ho_serving_cell_wire(struct ho_serving_cell *serving, struct ho_rrc *rrc);
void ho_serving_cell_join(struct ho_serving_cell *serving, struct ho_cell *cell);
void ho_serving_cell_leave(struct ho_serving_cell *serving);

/* Makes that cell the PCell, in all layers; and gives it up. */
void ho_rrc_join(struct ho_rrc *rrc, struct ho_cell *cell);
void ho_rrc_leave(struct ho_rrc *rrc);

/* A policy's or the script's choice of a beam, or with 0 of none: the PCell's, or if that has only
 * one, the PSCell's. `who` is blamed for one that the cell does not have. */
void ho_rrc_choose_beam(struct ho_rrc *rrc, int64_t beam, const void *who);

/* Also brings the leg, and so its velocity, up to now. */
struct ho_vector ho_rrc_position(struct ho_rrc *rrc);

void ho_publish_event(const struct ho_rrc *rrc, const char *kind, const struct ho_cell *cell,
                      const struct ho_cell *peer, const char *detail, int64_t attempt);

/* The same, for one that is no step of a handover. */
static inline void ho_rrc_event(const struct ho_rrc *rrc, const char *kind,
                                const struct ho_cell *cell, const struct ho_cell *peer,
                                const char *detail)
{
    ho_publish_event(rrc, kind, cell, peer, detail, HO_NO_INTEGER);
}
