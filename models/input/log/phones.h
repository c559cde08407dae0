/* Which phone, SIM and operator a log's row is of, and whether its rows mix several unawares. */
#pragma once

#include "models/input/log/headings.h"

enum { HO_MOST_PHONES = 4 }; /* that are looked for in a log that does not name them */

/* A column that is not read, and has so few values that they could be phones or carriers. */
struct ho_suspect {
    int column;
    uint64_t values[HO_MOST_PHONES], last; /* as hashes */
    int value_count, changes;              /* between two rows of one time */
};

struct ho_operator {
    const char *name;
    int rows, first_line;
    bool shares_a_cell; /* with another operator, by its identity */
};

struct ho_phones {
    const struct ho_log_headings *headings;
    struct ho_name_table operators;       /* by their letters and digits */
    HO_LIST(struct ho_operator) networks; /* as those */
    struct ho_name_table cells;
    HO_LIST(int) owners; /* as `cells`: the first operator to have each */
    int network;         /* the operator of the current row */
    HO_LIST(struct ho_suspect) suspects;
    int rows;
    int instants, clashes; /* rows at a new time; and those that contradict one of their time */
};

struct ho_phones ho_phones_open(const struct ho_log_headings *headings);

/* The current row's UE among `names`, to which a new one is added. */
int ho_phones_read(struct ho_phones *phones, struct ho_name_table *names);

/* Looks at the row's other columns. */
void ho_phones_add_row(struct ho_phones *phones, bool new_instant, bool clashes);

/* After the last row. Refuses a log in which one UE seems to be several. */
void ho_phones_check(const struct ho_phones *phones, const struct ho_log *log, int serving_rows);

/* Puts the operator in each UE's name, if there are several. */
void ho_phones_name(const struct ho_phones *phones, struct ho_name_table *names);
