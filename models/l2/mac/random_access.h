/* Four-step random access (TS 38.321, 5.1). */
#pragma once

#include "core/module/sim.h"
#include "models/l2/mac/slot_end.h"

/* clang-format off */
#define HO_RANDOM_ACCESS_PARAMS(X) \
    X(NUMBER, period_ms, 10, 0.1, 1e4, "Between a cell's occasions") \
    X(INTEGER, preambles, 54, 1, 64, "That UEs contend for, in each occasion") \
    X(INTEGER, dedicated_preambles, 10, 0, 64, "That a cell lends to UEs which hand over; further ones contend") \
    X(NUMBER, target_dbm, -104, -202, 0, "The power at which the first preamble should arrive") \
    X(NUMBER, ramp_db, 2, 0, 20, "Added for each further one") \
    X(NUMBER, detection_db, -14.2, -100, 100, "The SINR at which the cell hears a preamble (TS 36.104, 8.4.2)") \
    X(NUMBER, window_ms, 10, 0, 1e4, "How long the UE waits for the response") \
    X(NUMBER, contention_ms, 64, 0, 1e4, "How long it takes to learn of a collision (ra-ContentionResolutionTimer)") \
    X(NUMBER, backoff_ms, unset, 0, 1e5, "The most that it waits before trying again; unset, the cell suits it to the number that contend, up to 1,920") \
    X(INTEGER, max_preambles, 10, 1, 1e6, "After this many the link has failed, unless T304 runs (preambleTransMax)")
/* clang-format on */

struct ho_random_access_settings {
    HO_MEMBERS(HO_RANDOM_ACCESS_PARAMS)
};

extern const struct ho_module ho_random_access_module;

struct ho_mac_link;

enum ho_access_purpose { HO_NO_ACCESS, HO_ACCESS_FOR_HANDOVER, HO_ACCESS_FOR_GRANT };

/* The UE's side. */
struct ho_random_access {
    struct ho_timer timer;
    enum ho_access_purpose purpose;
    bool dedicated;
    int sent;     /* preambles so far */
    int preamble; /* the latest, if it is a contended one */
    int turn;     /* among the responses to its occasion; -1 if it was not heard */
    bool collided;
    float power_dbm;
    int64_t occasion; /* the slot after the one that it waits for; 0 if none */
};

/* The cell's. */
struct ho_occasions {
    struct ho_slot_timer timer;
    HO_LIST(struct ho_mac_link *) waiting;
    ho_time offset;            /* each cell has its own place in the period */
    int dedicated, contending; /* UEs in random access */
};

/* It ends with the indication `response`, for a handover, and leaves the link synchronised. */
void ho_random_access_start(struct ho_mac_link *link, enum ho_access_purpose purpose);
void ho_random_access_stop(struct ho_mac_link *link);
