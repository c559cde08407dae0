/* Measurement gaps (TS 38.133, 9.1.2). They are open while a trigger needs another carrier. No
 * data flows in one, and each carrier's value takes many of them. */
#pragma once

#include "models/policy/trigger.h"
#include "models/rrc/ran.h"

struct ho_carrier_set {
    int count;
    uint8_t bits[HO_MAX_CARRIERS / 8];
};

struct ho_gaps {
    const struct ho_carrier *home; /* of the serving cell, or the last one */
    bool open, traced_open;
    struct ho_carrier_set carriers; /* that share them */
    int serving_poor;               /* a bit for each quantity that is between its A2 and its A1 */
    ho_time since;                  /* when those carriers began to share them */
    ho_time served_until;           /* the latest tick with gaps open */
    int sharing; /* how many carriers shared them last, even if they have closed since */
    struct ho_timer timer, tracer;
};

/* Whether a serving cell is on that carrier, or about to be, so that it needs none. */
bool ho_receives_on(const struct ho_rrc *rrc, const struct ho_carrier *carrier);

/* Opens or closes them, after a change of cell, of triggers or of s-Measure. */
void ho_gaps_review(struct ho_rrc *rrc);

/* The tick that would bring the first values, if gaps opened now for this trigger alone. */
ho_time ho_gaps_first_result(const struct ho_rrc *rrc, const struct ho_trigger *trigger);

/* What `serving_poor` should be by the latest measurement. Safe in ho_in_parallel. */
int ho_gaps_serving_poor(const struct ho_rrc *rrc);

/* How often gaps give that carrier a value, and when the next is due. */
ho_time ho_gaps_interval(const struct ho_rrc *rrc, const struct ho_carrier *carrier);
ho_time ho_gaps_next_result(const struct ho_rrc *rrc, const struct ho_carrier *carrier);

/* Whether a result was missed altogether, as without a cell, so that the last is too old to use. */
bool ho_gaps_lapsed(const struct ho_rrc *rrc, const struct ho_carrier *carrier);
