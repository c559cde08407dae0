/* A log's levels in the channel's place. */
#pragma once

#include "core/base/vector.h"
#include "models/input/log/log.h"

struct ho_freq_layer;
struct ho_track;

struct ho_level_point {
    ho_time t;
    float dbm;
};

/* A time in which a UE hears one cell: linear between points, until just before `end`. */
struct ho_spell {
    ho_time start, end;
    ho_time reach; /* the latest end in its part of the search tree */
    const struct ho_cell *cell;
    int first, count; /* of the points */
};

/* A cell's logged SINR, which sets the interference on its carrier. */
struct ho_quality_point {
    ho_time t;
    const struct ho_cell *cell;
    float sinr_db;
    bool from_rsrq;
    int order; /* in the log */
};

/* By carrier, then time. */
struct ho_qualities {
    struct ho_quality_point *at;
    int count;
};

/* What one UE of the run takes from the log. */
struct ho_journey {
    ho_time start;
    HO_LIST(struct ho_level_point) points;
    HO_LIST(struct ho_spell) spells;
    const struct ho_stay *changes, *changes_end;
    const struct ho_stay *pscells, *pscells_end; /* from the one in force at its start, if any */
    struct ho_qualities qualities;
};

struct ho_replay {
    const char *path;
    const struct ho_log *log; /* with its levels by UE and cell, and its paths in the run's place */
    HO_LIST(const char *) notes; /* of reading it */
    struct ho_cell **cells;      /* by the log's index */
    int first_ue;                /* the id of the first journey's */
    HO_LIST(struct ho_journey) journeys;
    ho_time step; /* the median time between two levels of a cell */
    ho_time hold, gap;
    bool co_channel; /* the cells of a carrier are known to interfere with each other */
    bool has_qualities, has_serving, serving_only, noted_coarse;
};

/* NULL for a UE that is not from the log. */
static inline const struct ho_journey *ho_journey_of(const struct ho_replay *replay, int ue)
{
    int index = ue - replay->first_ue;

    return index >= 0 && index < replay->journeys.count ? &replay->journeys.at[index] : NULL;
}

/* NULL for a time without a PSCell. */
static inline struct ho_cell *ho_logged_cell(const struct ho_replay *replay,
                                             const struct ho_stay *stay)
{
    return stay->cell < 0 ? NULL : replay->cells[stay->cell];
}

/* Readies a journey whose spells are all there. */
void ho_journey_index(struct ho_journey *journey);

/* Fills the rows of the carrier's logged cells, by their index. */
void ho_replay_levels(const struct ho_freq_layer *layer, const struct ho_track *track,
                      ho_lanes *dbm);

/* The same for the UE's tracked cells alone, by their index, which takes no longer for a log of
 * many cells. False if they are not all that the UE hears. */
bool ho_replay_tracked(const struct ho_freq_layer *layer, const struct ho_track *track,
                       struct ho_cell *const *tracked, ho_lanes *dbm);

/* The power of one cell in each lane, and the sum of the others on its carrier. */
struct ho_powers {
    const struct ho_cell *cell[HO_LANES]; /* may be NULL */
    const float *activity;                /* by cell id */
    ho_lanes own_mw, others_mw;
};

/* Adds to both. */
void ho_replay_powers(const struct ho_freq_layer *layer, const struct ho_track *track,
                      struct ho_powers *powers);

/* The indexes, in order, of those of a carrier's cells that one UE hears, or did a block ago. */
struct ho_heard {
    struct ho_scope *scope;
    HO_LIST(int) cells;
};

/* Renews that list, and those cells' rows, by id from 0. Other rows must be silent already. False,
 * with nothing done, unless the log gives all the carrier's levels. */
bool ho_replay_heard(const struct ho_freq_layer *layer, const struct ho_track *track,
                     struct ho_heard *heard, ho_lanes *dbm);
