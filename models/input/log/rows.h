/* One pass over a log's rows, which gathers its levels, paths and serving cells. */
#pragma once

#include "models/input/log/account.h"
#include "models/input/log/clock.h"
#include "models/input/log/groups.h"
#include "models/input/log/phones.h"
#include "models/input/log/readings.h"

struct ho_log_sighting {
    int first_served, last_heard; /* lines of the file, or 0 */
    int as_neighbour;             /* that last level's number, from 1, if it was a neighbour's */
    int ue;                       /* that had it, */
    ho_time t;                    /* and when */
};

struct ho_log_reader {
    struct ho_sim *sim;
    struct ho_table *table;
    struct ho_log_headings headings;
    struct ho_log *log;

    struct ho_log_clock clock;
    HO_LIST(struct ho_log_sighting) sightings; /* by cell */
    HO_LIST(ho_time) latest;                   /* by UE */
    struct ho_log_tally *tallies;              /* by column */
    int *words_line; /* by column: the first with words in a doubtful one */
    struct ho_phones phones;
    struct ho_groups *groups;
    double nr_carrier; /* the latest NR serving cell's, or before that the first one's */
    bool clashes;      /* this row with another of its time */
    bool has_position;
    int marked_rows, shared_instants;
    struct ho_log_account account;
};

/* Before the first row: the cells of a log that has a column for each. */
void ho_log_enrol_columns(struct ho_log_reader *r);

/* The table's current row. */
void ho_log_read_row(struct ho_log_reader *r);
