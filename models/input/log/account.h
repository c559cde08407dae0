/* What a log's reader counts, to tell the user what it read and what it skipped. */
#pragma once

#include "models/input/log/headings.h"

enum ho_skip {
    HO_SKIP_NO_TIME,
    HO_SKIP_NO_IDENTITY,
    HO_SKIP_NO_CARRIER,
    HO_SKIP_NO_LEVEL,
    HO_SKIP_PLACEHOLDER,
    HO_SKIP_REPEATED,
    HO_SKIP_OLD_ROW,
    HO_SKIP_OLD_NEIGHBOUR,
    HO_SKIPS
};

struct ho_log_account {
    int rows;
    int own_rows; /* with a level of the serving cell, where a row is that cell's */
    double own_dbm_sum;
    int nr_levels;        /* of the second group */
    int lone_pscell_line; /* the first with a PSCell, in a log that has no LTE serving cell */
    bool read_nr_rows_dbm;
    struct {
        int count, line;
    } skipped[HO_SKIPS];
};

/* As notes of the run. */
void ho_log_tell(const struct ho_log *log, const struct ho_log_headings *headings,
                 const struct ho_log_account *account);
