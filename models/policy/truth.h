/* What no network can know: every cell's true signal at a UE, now and ahead. It is for bounds, for
 * teachers, and for scoring a policy's choices, never for making them. A test lists who may use it.
 *
 *     int lane = ho_truth_at(truth, ue, t);
 *     float sinr_db = truth->sinr_db[cell - 1][lane];
 */
#pragma once

#include "core/base/vector.h"
#include "models/config/link_failure.h"
#include "models/policy/policy.h"

struct ho_truth {
    ho_time sample_interval, warmup, end; /* of the run */
    ho_time ping_pong;                    /* a return after a shorter stay is one */
    const struct ho_link_failure *link_failure;

    /* A row a cell. Looking ahead takes the cells' load, and which are off, to stay as they are. */
    ho_lanes *rsrp_dbm, *sinr_db;
    ho_lanes *rate_mbps; /* alone in the cell */

    int *usable, usable_count; /* the cells that give any rate in these rows */
};

/* It lasts as long as the run. One serves all UEs, and is quickest on one UE's times in order. */
struct ho_truth *ho_truth_open(struct ho_host *host);

/* Fills the rows around time `t`, which is now or later, and returns the lane of the sample that
 * holds then. */
int ho_truth_at(struct ho_truth *truth, int ue, ho_time t);

/* The RSRP of that RAT's strongest cell at `t`, which is now or later. */
float ho_truth_best_dbm(struct ho_truth *truth, int ue, ho_time t, enum ho_rat rat);

/* By how much the SINR in that lane of the rows is above what a message needs: the command from
 * that cell, or random access to it. Over the air it is the weaker direction's. */
struct ho_margins {
    float command_db, access_db;
};
struct ho_margins ho_truth_margins(const struct ho_truth *truth, int cell, int lane);

/* Whether a link can be weaker than it looks from ahead, since its interference follows the load or
 * its beam is not the best. */
bool ho_truth_may_err(const struct ho_truth *truth);

/* Whether that cell is in FR2, where radio link monitoring has longer windows. */
bool ho_truth_is_fr2(const struct ho_truth *truth, int cell);

/* When the UE arrives; and when it leaves, or the run ends. */
ho_time ho_truth_arrival(const struct ho_truth *truth, int ue);
ho_time ho_truth_departure(const struct ho_truth *truth, int ue);

/* Cells of one layer have the same latencies. Layers count from 0. */
int ho_truth_layer(const struct ho_truth *truth, int cell);

/* Of a handover that ho_truth_order starts: until data stops, and then until it flows again. A
 * delay that is random gives one draw. */
struct ho_latency {
    ho_time preparation, interruption;
    ho_time command, access; /* from the decision until the UE hears the one and starts the other */
    bool by_air;             /* so these are only typical, and a weak link takes longer */
};
struct ho_latency ho_truth_latency(const struct ho_truth *truth, int source, int target);

/* Starts a handover without a report, as a script can. */
void ho_truth_order(struct ho_truth *truth, int ue, int target);

/* Whether, so far, looking ahead has been right, and no policy's handovers are quicker than these.
 */
bool ho_truth_is_whole(const struct ho_truth *truth);
