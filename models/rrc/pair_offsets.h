/* The cell individual offset that a serving cell gives one neighbour (TS 38.331, 5.5.4: Ocn), on
 * top of that neighbour's own `cio_db`. Only pairs that have been set are stored. */
#pragma once

#include "models/config/scenario.h"

enum { HO_MOST_OFFSET_DB = 100 };

struct ho_pair_offset {
    int neighbour;
    double db;
};

struct ho_cell_offsets {
    HO_LIST(struct ho_pair_offset) pairs; /* in order of neighbour */
    double most_db;                       /* of those and 0 */
};

/* By the serving cell's id less 1, up to the last that has any. */
typedef HO_LIST(struct ho_cell_offsets) ho_pair_offsets;

double ho_pair_offset_find(const struct ho_cell_offsets *own, int neighbour);

static inline double ho_pair_offset_db(const ho_pair_offsets *offsets, const struct ho_cell *cell,
                                       const struct ho_cell *neighbour)
{
    return offsets->count && cell->object.id <= offsets->count
               ? ho_pair_offset_find(&offsets->at[cell->object.id - 1], neighbour->object.id)
               : 0;
}

static inline double ho_most_pair_offset_db(const ho_pair_offsets *offsets,
                                            const struct ho_cell *cell)
{
    return offsets->count && cell->object.id <= offsets->count
               ? offsets->at[cell->object.id - 1].most_db
               : 0;
}

/* UEs use it from their next test on. `who` is blamed for a bad one; NULL is the script's running
 * line. Returns whether the pair is a new one. */
bool ho_pair_offset_set(ho_pair_offsets *offsets, struct ho_sim *sim, const void *who, int cell,
                        int neighbour, double db);

/* Sets those of the file that the `offsets` section names, if it does. */
void ho_pair_offsets_read(ho_pair_offsets *offsets, struct ho_sim *sim);

/* Publishes those that were set before the run. */
void ho_pair_offsets_start(const ho_pair_offsets *offsets, struct ho_sim *sim);
