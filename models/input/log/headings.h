/* Which columns of a log hold what. */
#pragma once

#include "models/input/columns.h"
#include "models/input/log/log.h"

enum ho_log_column {
    HO_LOG_T_S,
    HO_LOG_T_MS,
    HO_LOG_TIME,
    HO_LOG_DATE,
    HO_LOG_UE,
    HO_LOG_SIM,
    HO_LOG_OPERATOR,
    HO_LOG_CELL,
    HO_LOG_RSRP,
    HO_LOG_UNIT,
    HO_LOG_RSRQ,
    HO_LOG_SINR,
    HO_LOG_CARRIER,
    HO_LOG_FREQ,
    HO_LOG_BAND,
    HO_LOG_SERVING,
    HO_LOG_IS_SERVING,
    HO_LOG_ROLE,
    HO_LOG_TECHNOLOGY,
    HO_LOG_LAT,
    HO_LOG_LON,
    HO_LOG_POSITION,
    HO_LOG_X,
    HO_LOG_Y,
    HO_LOG_Z,
    HO_LOG_NR_CELL,
    HO_LOG_NR_RSRP,
    HO_LOG_NR_RSRQ,
    HO_LOG_NR_SINR,
    HO_LOG_NR_CARRIER,
    HO_LOG_COLUMNS
};

/* The columns of one level in a row. */
struct ho_level_columns {
    int dbm, cell, carrier;
    const char *name; /* in place of `cell`, if the heading says which cell it is */
    int technology;   /* of a neighbour that has such a column of its own */
    int rsrq, sinr;
    bool doubtful;    /* its heading does not show that it is a cell's, so its values must */
    bool nr;          /* it is among the columns of NR, which are beside those of LTE */
    bool second_cell; /* G-NetTrack's, which in a row of NR is the LTE anchor */
};

struct ho_log_headings {
    struct ho_table *table;
    struct ho_columns columns;
    int at[HO_LOG_COLUMNS];
    enum ho_log_shape shape;                 /* unsaid if only the rows can tell */
    HO_LIST(struct ho_level_columns) levels; /* the row's own cell first, then any of NR_RSRP */
    bool for_places;                         /* it is not to be replayed, so may have no times */
    bool untimed;                            /* and has none */
    bool one_group;                          /* the script says to read no PSCells */
    int nr_rows_dbm, nr_rows_sinr, nr_rows_carrier; /* for rows of NR that leave the usual empty */
};

struct ho_log_headings ho_log_open(struct ho_sim *sim, const char *path, const struct ho_map *map,
                                   enum ho_log_shape shape, bool for_places);

/* Notes that a column is no cell's. */
void ho_log_skip_column(const struct ho_table *table, int column);

/* Whether a column of identities has physical ones, which cells far apart share. */
bool ho_log_is_physical(const struct ho_heading *heading);

/* The cell that a heading stands for: "RSRP cell 7 (dBm)" is "7". Writes at most `size` bytes. */
void ho_log_bare_name(char *name, size_t size, const char *heading);
