/* The conditions of events A1 to A6, B1, B2, H1 and H2 (TS 38.331, 5.5.4). Each reduces to a
 * margin: a cell enters when that is above the hysteresis, and leaves when it is below its
 * negative. */
#pragma once

#include "models/policy/trigger.h"

struct ho_condition {
    double bar;  /* what the level, with its offsets, is compared with */
    double sign; /* 1 if it must be above the bar, and -1 if below */
    double cap;  /* A5 and B2: how far the serving cell is below its own threshold */
};

/* `serving` is Mp, and `serving_offset_db` Ofp + Ocp. Thresholds are rounded to single precision,
 * as measurements are, so that a level which equals one is equal. */
static inline struct ho_condition ho_condition_of(const struct ho_trigger *trigger, double serving,
                                                  double serving_offset_db)
{
    if (ho_event_is_on_lead(trigger->event))
        return (struct ho_condition){ serving + serving_offset_db + trigger->offset_db, 1,
                                      INFINITY };

    double threshold = ho_trigger_threshold(trigger);

    if (!ho_event_is_on_height(trigger->event))
        threshold = (float)threshold;
    if (trigger->event == HO_A5 || trigger->event == HO_B2)
        return (struct ho_condition){ (float)ho_trigger_threshold2(trigger), 1,
                                      threshold - serving };
    return (struct ho_condition){ threshold,
                                  trigger->event == HO_A2 || trigger->event == HO_H2 ? -1 : 1,
                                  INFINITY };
}

/* `level` is the neighbour's, Mn + Ofn + Ocn; for A1 and A2 the serving cell's; for H1 and H2 the
 * height. */
static inline double ho_condition_margin(struct ho_condition condition, double level)
{
    double lead = condition.sign * (level - condition.bar);

    return lead > condition.cap ? condition.cap : lead;
}

/* TS 36.331, 5.5.4.7, has no cell offset for another RAT's cells; TS 38.331 has. */
static inline bool ho_condition_counts_cio(enum ho_event event, enum ho_rat serving)
{
    return serving != HO_LTE || (event != HO_B1 && event != HO_B2);
}
