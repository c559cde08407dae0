/* Fits a path loss model and its shadowing to a drive test. */
#pragma once

#include "models/run/run.h"

enum { HO_EXPONENT, HO_WEIGHT, HO_FIT_TERMS };

struct ho_fit_request {
    const char *log;
    const char *sites; /* a site list, or a scenario if `is_scenario` */
    bool is_scenario;
    struct ho_run_options options; /* its overrides and registry */
    ho_listener *note;
    void *context;
};

/* Root mean square errors on places that a fit has not seen. NaN if there are none. */
struct ho_held_out {
    double error_db;
    double levelled_db; /* once each cell's mean error has been taken out */
    int folds;
};

struct ho_channel_fit {
    const char *model; /* the name of a `pathloss` module */
    HO_LIST(struct ho_fitted {
        const char *name;
        double value;
    })
    parameters;
    HO_LIST(struct ho_cell_offset {
        const char *name; /* NULL unless it has one of its own */
        int cell;
        double loss_db;
    })
    offsets;
    double clutter_m; /* 0 if the model keeps its own */
    double sigma_db;
    double decorrelation_m; /* NaN if the log cannot show it */

    int levels, places, cells, sites; /* that were used */
    double nearest_m, farthest_m, square_m, block_m;
    struct ho_held_out by_block, by_site;
};

/* Raises its errors in the scope, which also holds the result. */
struct ho_channel_fit ho_fit_channel(struct ho_scope *scope, const struct ho_fit_request *request);
