/* Shadowing, and the random fields behind it and behind line of sight. */
#pragma once

#include "models/channel/path/path.h"

/* clang-format off */
#define HO_SHADOWING_PARAMS(X) \
    X(NUMBER, sigma_db, unset, 0, 50, "Standard deviation; unset, the path loss model's own, or else 8") \
    X(NUMBER, site_correlation, 0, 0, 1, "Correlation between the links to two sites; a site's sectors are always alike") \
    X(NUMBER, carrier_correlation, 0, 0, 1, "Correlation between two carriers at one site")
/* clang-format on */

/* The start of the instance of a model that has `settings`. */
struct ho_shadowing {
    HO_MEMBERS(HO_SHADOWING_PARAMS)
};

struct ho_random_field_settings {
    bool redrawn;           /* at every sample, rather than read from a map */
    double decorrelation_m; /* NaN for the path loss model's own */
    double repeatable;
};

/* A field's variance is split into independent layers, some shared with other masts. */
struct ho_random_field {
    struct ho_random_field_settings settings;
    int count;
    struct ho_field_term {
        float weight;
        bool of_all_sites;
        float u0, v0, cos, sin; /* how the tile is laid */
        struct ho_rng rng;
    } terms[];
};

/* It has either `settings` or `shade`. */
struct ho_shadowing_model {
    struct ho_module module;
    struct ho_random_field_settings (*settings)(const void *self);

    /* Adds to path->loss_db by its own means, without fields or HO_SHADOWING_PARAMS. */
    void (*shade)(const void *self, struct ho_path *path);

    /* It is alike for all sites and changes smoothly, so far sites may be sampled. */
    bool samplable;
};

/* The library's own. */

/* Gives the mast its fields. */
void ho_shadowing_prepare(struct ho_sim *sim, struct ho_mast *mast);

/* Adds the shadowing that their masts share to each path's loss. */
void ho_shadowing_apply(struct ho_path *paths, int count);

enum ho_random_field_use { HO_SHADOW_FIELD, HO_LOS_FIELD };

/* Standard normal values along the paths of a batch. Their decorrelation distance is `usual`,
 * unless the scenario sets one. */
void ho_random_field_read(enum ho_random_field_use use, const struct ho_path *paths, int count,
                          struct ho_decorrelation usual, ho_lanes *normal);
