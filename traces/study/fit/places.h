/* A drive test as a fit takes it: each cell's mean level in each small square. */
#pragma once

#include "traces/study/fit/fit.h"

#define HO_FIT_MODELS "floating_intercept|log_distance|ci|buildings"

/* clang-format off */
#define HO_FIT_PARAMS(X) \
    X(CHOICE, model, unset, HO_FIT_MODELS, "The `pathloss` to fit; unset, `buildings` if the scenario has buildings or terrain, else `floating_intercept`") \
    X(FLAG, offsets, true, "Give each cell an offset, for what the site list does not say of its power, gain and feeder") \
    X(NUMBER, min_distance_m, 20, 0, 1e6, "Levels nearer than this to their cell, along the ground, are left out") \
    X(NUMBER, max_distance_m, unset, 1, 1e6, "Likewise those farther than this") \
    X(NUMBER, floor_dbm, unset, -400, 0, "Levels at or below this are left out; unset, the log's lowest if that is -140 or -156, or levels pile up there") \
    X(NUMBER, square_m, 5, 0.1, 1000, "A cell's levels are averaged, in dB, over squares of this side") \
    X(NUMBER, block_m, 100, 1, 1e5, "Side of the blocks that are held out") \
    X(NUMBER, z_m, 1.5, 0, 1e5, "The receiver's height where the log gives none") \
    X(MAP, columns, unset, "The log's headings that are not the usual ones, as for `replay`")
/* clang-format on */

struct ho_fit_settings {
    HO_MEMBERS(HO_FIT_PARAMS)
};

struct ho_place {
    const struct ho_cell *cell;
    struct ho_vector at_m;
    double dbm;
    float terrain_m;
    int levels; /* of which it is the mean */

    double loss_db;               /* measured, less the model's with all its parameters at 0 */
    double term_db[HO_FIT_TERMS]; /* what the model adds for a parameter of 1 */
    double residual_db;
    int fold;
};

/* Those of a cell are together. */
struct ho_places {
    struct ho_place *at;
    int count, room;
};

/* Notes what it leaves out. */
struct ho_places ho_places_read(struct ho_sim *sim, const char *log, const char *sites,
                                const struct ho_fit_settings *settings);

static inline double ho_ground_m(const struct ho_cell *cell, struct ho_vector at_m)
{
    return hypot(at_m.x - cell->x_m, at_m.y - cell->y_m);
}
