/* The MAC (TS 38.321). A cell has slots only while a UE has something to send or receive. A slot is
 * worked out when it ends, from what was ready when it began. */
#pragma once

#include "core/base/ring.h"
#include "models/config/secondary.h"
#include "models/l2/mac/airtime.h"
#include "models/l2/mac/drx.h"
#include "models/l2/mac/logical_channel.h"
#include "models/l2/mac/random_access.h"
#include "models/l2/mac/topics.h"
#include "models/l2/scheduler/scheduler.h"
#include "models/phy/frame.h"
#include "models/phy/rate/mcs.h"
#include "models/phy/uplink.h"

/* A HARQ process, with its transport block. */
struct ho_harq_process {
    struct ho_harq_process *next;
    struct ho_mac_link *link;
    enum ho_direction direction;
    int blocks, symbols, mcs, layers, bytes;
    int transmissions;
    float sinr_sum;         /* linear, over those so far */
    float power_dbm;        /* uplink: of each block, this time */
    ho_time due, first_end; /* when it can next be sent, and when its first slot ended */
    int64_t reported;       /* uplink: its buffer status report, as in ho_buffer_report */
    ho_time granted;
    HO_LIST(struct ho_pdu) pdus;
};

/* One direction of a link. */
struct ho_mac_way {
    struct ho_logical_channel *channels; /* those that have data or await some, by priority */
    struct ho_logical_channel *newest;   /* the last that was put among them */
    struct ho_harq_process *failed;      /* oldest first */
    ho_time wake_at;                     /* no slot that starts before this has anything to do */
    int position;                        /* in the cell's list, from 1; 0 if it is not there */
    float outer_loop_db;
    float average_mbps, average_airtime; /* as they were at `served` */
    ho_time served;
};

/* From `at` on, the cell knows that the UE's data will be through once it has granted `total` bytes
 * in all. */
struct ho_buffer_report {
    ho_time at;
    int64_t total;
};

/* One UE's MAC on one cell, with the cell's side of it. A cell group has one MAC entity: its
 * primary cell's link has the logical channels, DRX and gaps, and its SCells' links only their own
 * HARQ. */
struct ho_mac_link {
    struct ho_mac_way ways[HO_DIRECTIONS];
    struct ho_mac_cell *cell;                 /* NULL while it is closed */
    struct ho_mac_link *primary, *next_scell; /* the former may be itself */
    const struct ho_carrier *carrier;         /* the cell's */
    struct ho_phy *phy;
    struct ho_claim *claim; /* if the cell serves the UE */
    enum ho_group group;
    float most_dbm;                    /* of the UE's power, for this cell group */
    ho_time paused_from, paused_until; /* the latest measurement gap, or a suspension */
    ho_time awake_until;               /* under DRX */
    struct ho_rng rng;
    int offset; /* in slots, of its CQI reports, requests and DRX cycle: each cell assigns it anew
                 */

    ho_time next_cqi;
    float cqi_db; /* for each of `layers` */
    int layers;

    bool synchronised;             /* it may use the uplink */
    int64_t granted;               /* bytes in all */
    struct ho_buffer_report known; /* `at` is since when the cell has had something to grant */
    HO_RING(struct ho_buffer_report) reports; /* on their way to the scheduler */
    int requests, missed_grants;              /* since the UE last had a grant */
    ho_time next_request;
    struct ho_random_access access;

    struct ho_timer failure;
    const char *cause;
};

/* What the MAC tells RRC, never from within a slot. */
struct ho_mac_indications {
    void (*preamble)(struct ho_mac_link *link); /* the cell has heard one */

    /* The UE has its response and a grant. After contention, only its first message settles the
     * access. */
    void (*response)(struct ho_mac_link *link, bool contended);
    void (*fail)(struct ho_mac_link *link, const char *cause); /* "random_access" or "rlc" */

    void (*beam_event)(const struct ho_link *link, const char *kind);
    void (*recovery_fails)(const struct ho_link *link); /* from a beam failure */
};

/* One direction of a cell. */
struct ho_slot_clock {
    struct ho_slot_timer timer;
    int64_t slot;                        /* that it is set for */
    HO_LIST(struct ho_mac_link *) links; /* that have anything to do, now or later */
    enum ho_direction direction;
    double used_ns; /* of airtime, since the load was last published */
};

struct ho_mac_cell {
    struct ho_mac *mac;
    const struct ho_cell *config;
    const struct ho_carrier *carrier;
    struct ho_slot_space *space;
    struct ho_slot_clock clocks[HO_DIRECTIONS];
    struct ho_airtime airtime;
    float mean_interference_mw; /* uplink, on a resource block, in the slots in which it received */
    struct ho_occasions occasions;
};

/* What a UE is given in a slot. */
struct ho_grant {
    struct ho_mac_link *link;
    struct ho_harq_process *again;       /* if it is a retransmission */
    struct ho_logical_channel *unserved; /* the first whose bytes are not yet requested */
    int64_t wanted, most_bytes;
    int mcs, layers, blocks, urgent_blocks, most_blocks;
    float block_bytes; /* about what each carries */
};

/* Working space, for the cells of one thread. */
struct ho_slot_space {
    _Alignas(64) HO_LIST(struct ho_request) requests;
    HO_LIST(struct ho_grant) grants;
    HO_LIST(struct ho_request *) heap;
    struct ho_harq_process *spare_processes;
};

/* What the MACs of all cells share. */
struct ho_mac {
    struct ho_scenario *scenario;
    const struct ho_mac_indications *up;
    const struct ho_uplink *uplink;
    const struct ho_random_access_settings *random_access;
    const struct ho_drx *drx;
    int header_bytes;
    void (*settle)(
        void *user); /* a claim's rate is about to change, so its fluids must come up to now */
    float *activity; /* the radio's */

    struct ho_queue *queue;
    struct ho_mac_cell *cells;
    HO_LIST(struct ho_mac_cell *) busy; /* those that have UEs, or still a load */
    int share_samples, until_share;     /* between two sharings of airtime, and until the next */
    struct ho_timer load_report;
    struct ho_outlet *transmissions, *preambles, *beam_switches, *l1_reports;

    /* Of the current instant. The first two are by cell id. */
    float *slot_activity, *uplink_interference_mw;
    HO_LIST(struct ho_harq_process *) on_air; /* whose SINR depends on who else is sending */
    struct ho_timer reception;

    bool in_lockstep; /* see slot_end.h */
    struct ho_lockstep lockstep;
};

/* Readies a MAC whose members up to `activity` are set. Without fluids, shares are only told, so
 * they are computed less often. Cells are `independent` if no UE has slots in two at once. */
void ho_mac_prepare(struct ho_mac *mac, bool has_fluids, bool independent);

static inline struct ho_mac_cell *ho_mac_cell(const struct ho_mac *mac, const struct ho_cell *cell)
{
    return &mac->cells[cell->object.id - 1];
}

/* Starts a link, whose `phy`, `group`, `most_dbm` and `rng` are set, on a cell. It is not yet
 * synchronised. */
void ho_mac_link_open(struct ho_mac *mac, struct ho_mac_link *link, const struct ho_cell *cell);

/* MAC reset (5.12). Its channels must have been detached, and its SCells' links closed. */
void ho_mac_link_close(struct ho_mac_link *link);

/* A link that has just been opened sends the downlink of that one's channels too. */
void ho_mac_link_aggregate(struct ho_mac_link *link, struct ho_mac_link *primary);

/* Nothing more goes either way, on its SCells too, until it is closed. */
void ho_mac_link_suspend(struct ho_mac_link *link);

static inline bool ho_mac_link_is_suspended(const struct ho_mac_link *link)
{
    return link->paused_until == HO_NEVER;
}

/* Lets it use the uplink, with a first grant for the first slot from `t` on, or none for HO_NEVER.
 */
void ho_mac_link_synchronise(struct ho_mac_link *link, ho_time t);

/* The transport block that ended at `end`, and has been decoded, reported that many bytes more. */
void ho_mac_link_report(struct ho_mac_link *link, ho_time end, int64_t bytes);

void ho_channel_attach(struct ho_logical_channel *channel, struct ho_mac_link *link);
void ho_channel_detach(struct ho_logical_channel *channel);

/* At the cell, for a UE that sends on one resource block. */
float ho_mac_uplink_sinr_db(const struct ho_mac_cell *cell, struct ho_phy *phy,
                            const struct ho_ue *ue);
