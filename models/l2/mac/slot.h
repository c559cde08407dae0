/* What the files of the MAC share. */
#pragma once

#include "models/l2/mac/mac.h"

static inline struct ho_logical_channel **ho_link_channels(const struct ho_mac_link *link,
                                                           enum ho_direction direction)
{
    return &link->primary->ways[direction].channels;
}

/* Which part of the lock-step has the cell. Neighbours in memory go together, so that threads
 * seldom share a cache line. */
static inline int ho_part_of(const struct ho_mac *mac, const struct ho_mac_cell *cell)
{
    return (int)(cell - mac->cells) / HO_LANES % mac->scenario->threads.count;
}

/* Above these SINRs fewer than one in a million fail, so nothing is drawn. */
enum { HO_SURE_CONTROL_DB = 6, HO_SURE_MARGIN_DB = 4 };

/* Whether a control message at that SINR is missed. */
static inline bool ho_is_missed(struct ho_mac_link *link, float sinr_db)
{
    return !(sinr_db > HO_SURE_CONTROL_DB) &&
           ho_uniform(&link->rng) < ho_control_error_rate(sinr_db);
}

/* The cell's place among the tracked ones, and its SINR at the current sample. */
static inline int ho_link_index(const struct ho_mac_link *link)
{
    return link->claim ? link->claim->link->index : ho_track_cell(link->phy, link->cell->config);
}

static inline float ho_downlink_sinr_db(const struct ho_mac_link *link)
{
    return link->claim ? link->claim->link->sinr_db
                       : ho_cell_sinr_db(link->phy, link->cell->config);
}

/* mac.c */
void ho_mac_link_fail(struct ho_mac_link *link, const char *cause);

/* slot.c. The link has something to do in the first slot from `t` on. */
void ho_link_wake(struct ho_mac_link *link, enum ho_direction direction, ho_time t);
void ho_link_unlist(struct ho_mac_link *link, enum ho_direction direction);
void ho_run_slot(struct ho_slot_timer *timer);

enum { HO_SLOT_PREFETCH_ROUNDS = 7 };
void ho_prefetch_slot(const struct ho_slot_clock *clock, int round);

/* link_adaptation.c. The first sets the grant's format, or returns false if the link can carry
 * nothing. */
bool ho_choose_format(struct ho_grant *grant, enum ho_direction direction, ho_time start,
                      int symbols);
int ho_grant_bytes(const struct ho_grant *grant, enum ho_direction direction, int blocks,
                   int symbols);

/* The SINR at the cell, on each of that many blocks. With 0 the UE puts all its power into one. */
float ho_link_uplink_sinr_db(const struct ho_mac_link *link, int blocks, float interference_mw);

/* harq.c. The first sends the grant's block in the slot that ends now. */
void ho_transmit(const struct ho_grant *grant, enum ho_direction direction, int symbols);
void ho_receive_all(struct ho_timer *timer);
void ho_harq_flush(struct ho_mac_link *link, enum ho_direction direction);

/* uplink_grants.c. The first returns the bytes that the cell would grant in that slot. If it knows
 * of none and the UE has some, the UE asks. The second is when that can next change. */
int64_t ho_uplink_known_bytes(struct ho_mac_link *link, int64_t slot, int64_t waiting_bytes);
ho_time ho_uplink_next_change(const struct ho_mac_link *link, bool waiting);
void ho_uplink_miss_grant(struct ho_mac_link *link);
void ho_uplink_report(struct ho_mac_link *link, ho_time at, int64_t total);
