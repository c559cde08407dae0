/* The two cell groups of a non-standalone (NSA) log: which of its levels are of NR, whether an NR
 * cell serves beside an LTE one or in its place, and from when to when it is the PSCell. */
#pragma once

#include "models/input/log/headings.h"

/* The times at which one UE's rows name its serving cells. */
struct ho_servings {
    HO_LIST(ho_time) lte;
    HO_LIST(struct ho_stay) nr;
};

struct ho_groups {
    const struct ho_log_headings *headings;
    bool apart;                      /* rows of NR are read as those of a second group */
    HO_LIST(double) pscell_carriers; /* for levels whose RAT is not said */
    struct ho_groups_tally {         /* of one pass over the rows */
        HO_LIST(struct ho_servings) ues;
        bool has_nr;
        bool
            names_anchor; /* a row of NR has the LTE cell's global identity, as some phones write */
        int pscell_line;  /* the first that says PSCell, or has both serving cells */
        int unsaid_line;  /* the first with a neighbour of no known RAT or carrier */
        bool has_unsaid, learnt_late; /* a PSCell's carrier came after a level that needed it */
    } seen;
};

/* Whether the current row marks its own cell as the PSCell. */
bool ho_groups_marks_pscell(const struct ho_groups *groups);

/* Whether that level of the current row is of an NR cell. `own_is_nr` is the answer for the first
 * level, if this is another. */
bool ho_groups_is_nr(struct ho_groups *groups, const struct ho_level_columns *level,
                     bool own_is_nr);

void ho_groups_add_lte(struct ho_groups *groups, int ue, ho_time t);
void ho_groups_add_nr(struct ho_groups *groups, int ue, struct ho_stay stay, double carrier);

/* The UE's latest NR serving cell, or -1. */
int ho_groups_last_nr(const struct ho_groups *groups, int ue);

/* After the last row: whether NR cells serve beside LTE ones. */
bool ho_groups_are_two(const struct ho_groups *groups);

/* If so, gives each UE its `pscells`, or refuses a log that does not tell the groups apart. */
void ho_groups_finish(const struct ho_groups *groups, struct ho_log *log);
