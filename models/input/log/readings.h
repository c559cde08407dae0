/* The RSRPs, RSRQs and SINRs of a log. A value that no UE can report is a tool's mark for none,
 * unless its column is full of them, which shows another unit or quantity. */
#pragma once

#include "models/input/table.h"

enum ho_log_quantity { HO_READING_RSRP, HO_READING_RSRQ, HO_READING_SINR };

/* What one column has held so far. All zeros before the first row. */
struct ho_log_tally {
    int values, placeholders;
    int first_line;  /* of a placeholder */
    int odd_changes; /* times that a placeholder was none of the usual ones, nor the one before */
    int odd_line;
    double odd;   /* the latest such one */
    double least; /* of the values, and 0 */
};

/* NaN if there is none. A simulator's levels go beyond a UE's, so if the log may be one's, those
 * with a fraction are kept. */
double ho_log_reading(struct ho_table *table, int column, enum ho_log_quantity reading,
                      bool may_be_simulated, struct ho_log_tally *tally);

/* After the last row: whether a column held RSRPs, and the refusal of one that misled. */
bool ho_tally_has_levels(const struct ho_log_tally *tally);
void ho_tally_check(const struct ho_table *table, int column, enum ho_log_quantity reading,
                    const struct ho_log_tally *tally);

/* An estimate, since the cell's own load is not known. */
double ho_sinr_db_of_rsrq(double rsrq_db);
