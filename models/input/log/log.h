/* A drive or flight log: the levels that UEs measured, their paths and their serving cells. */
#pragma once

#include "models/geometry/mobility/mobility.h"
#include "models/input/name_table.h"

#define HO_LOG_SHAPES "rows|columns|serving"
enum ho_log_shape { HO_SHAPE_UNSAID = -1, HO_ROW_A_CELL, HO_COLUMN_A_CELL, HO_SERVING_ROWS };

/* Cells and UEs are indexes into the log's lists. */
struct ho_level_read {
    ho_time t;
    int ue, cell;
    float dbm;
};

enum { HO_ITS_PCELL = -1, HO_ITS_PSCELL = -2 };

struct ho_quality_read {
    ho_time t;
    int cell; /* or one of those, for the cell that serves then */
    float sinr_db;
    bool from_rsrq;
};

struct ho_stay {
    ho_time from;
    int cell;
};

struct ho_log_fix {
    double t_s;
    struct ho_vector at_m;
};

struct ho_log_ue {
    HO_LIST(ho_time) instants; /* at which it has a level; of LTE, if there are two groups */
    HO_LIST(struct ho_stay) stays;
    HO_LIST(struct ho_stay) pscells; /* -1 from a release on */
    HO_LIST(struct ho_log_fix) fixes;
    HO_LIST(struct ho_quality_read) qualities;
};

struct ho_log {
    enum ho_log_shape shape;
    bool has_carriers, carriers_in_mhz;
    bool untimed;        /* each row has been given an instant of its own */
    bool co_channel;     /* it gives each level's carrier, so says which cells share one */
    bool serving_only;   /* no neighbour of the PCell has a level */
    bool non_standalone; /* its NR cells serve beside its LTE cells, as PSCells */
    enum { HO_NR_UNKNOWN, HO_NR_ARFCN, HO_NR_MHZ } nr_carriers; /* what their tags are */
    HO_LIST(bool) is_nr; /* as `cells`; false for all if the log has one RAT's columns and group */
    struct ho_name_table cells, names; /* a cell's tag is its carrier, or 0 if the log names none */
    HO_LIST(struct ho_log_ue) ues;     /* as `names` */
    HO_LIST(struct ho_level_read) levels; /* each UE's in order of time */
};

/* Notes what it read and what it skipped. Bad input is raised in the simulation's scope.
 * `columns` may be empty. */
struct ho_log *ho_log_read(struct ho_sim *sim, const char *path, const struct ho_map *columns,
                           enum ho_log_shape shape);

/* The same for a log that is read only for where its levels were measured. It needs no times. */
struct ho_log *ho_log_read_places(struct ho_sim *sim, const char *path,
                                  const struct ho_map *columns);
