/* What the fields of a log's current row mean. The column may be HO_NO_COLUMN. */
#pragma once

#include "models/input/table.h"

enum ho_log_role { HO_ROLE_UNMARKED, HO_ROLE_SERVING, HO_ROLE_NEIGHBOUR };

enum ho_log_role ho_log_role(const struct ho_table *table, int column);

/* A role that says PSCell. A mere "secondary" one is an SCell, unless the cell is of NR. */
bool ho_log_is_pscell(const struct ho_table *table, int column, bool of_nr);

/* HO_LOG_NSA is a mode in which the phone has both. */
enum ho_log_rat { HO_LOG_NO_RAT, HO_LOG_LTE, HO_LOG_NR, HO_LOG_NSA };

enum ho_log_rat ho_log_rat(const struct ho_table *table, int column);

/* Their levels are RxLev or RSCP, on other scales than RSRP. */
bool ho_log_is_2g_or_3g(const struct ho_table *table, int column);

/* NaN if it is missing, or is a phone's mark for no value. */
double ho_log_number(struct ho_table *table, int column, double min, double max);
double ho_log_any_number(struct ho_table *table, int column);

/* Refuses a unit of power other than dBm. */
void ho_log_check_unit(const struct ho_table *table, int column);

/* An ARFCN, a frequency, or the number in a band's name, as in "B3" or "n78". */
double ho_log_carrier(struct ho_table *table, int column);

/* Whether it has text that is neither a number nor a mark for none. */
bool ho_log_is_words(const struct ho_table *table, int column);

/* A cell's. False in those cases. */
bool ho_log_identity(const struct ho_table *table, int column, struct ho_phrase *name);

/* Whether it marks the row as the serving cell's. */
bool ho_log_flag(const struct ho_table *table, int column);

/* Latitude and longitude in one field. False for a place's name or number. */
bool ho_log_position(const struct ho_table *table, int column, double *lat_deg, double *lon_deg);

/* One of them. `sides` is "NS" or "EW". */
double ho_log_degrees(struct ho_table *table, int column, const char *sides);
