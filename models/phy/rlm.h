/* Radio link monitoring (TS 38.133, 8.1): whether a link is in sync or out of sync. A sample holds
 * until the next, so its indications can be worked out at once. They are scheduled only if one of
 * them starts or stops T310, and for that reason N310 and N311 are counted here. */
#pragma once

#include "models/phy/link.h"

/* Of indications in a row. */
struct ho_sync_counts {
    int out, in;
};

struct ho_rlm {
    struct ho_link *link;
    bool out_of_sync; /* as RRC was last told */
    struct ho_sync_counts counts;
    ho_time bad_until; /* while a sample below Qout is in the window */
    struct ho_timer indication;
};

/* Starts afresh, on a link that has just joined its cell. */
void ho_rlm_start(struct ho_rlm *rlm);
void ho_rlm_stop(struct ho_rlm *rlm);

/* Takes the current sample if nothing will come of it before the next, and says whether it did. It
 * is safe in ho_in_parallel. */
bool ho_rlm_try_sample(struct ho_rlm *rlm);

/* Takes it in any case. */
void ho_rlm_sample(struct ho_rlm *rlm);

/* The two means that it would judge now; NaN without a cell, or before a whole window on it. */
void ho_rlm_means_db(const struct ho_link *link, double *out_db, double *in_db);

/* Whether a message with a fixed delay would get through now: over that link, and in random access
 * to that cell. */
bool ho_link_carries_signalling(const struct ho_link *link);
bool ho_access_succeeds(struct ho_phy *phy, const struct ho_cell *cell);
