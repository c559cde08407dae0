/* A frequency layer: all the cells of one carrier, arranged for the link budget. */
#pragma once

#include "models/channel/path/path.h"
#include "models/config/scenario.h"

/* Some of a carrier's masts, and the rows of their cells. */
struct ho_selection {
    const int *masts, *rows;
    int mast_count, row_count;
};

/* What the link budget needs of a cell, close together. `channel` counts the carrier's from 0. */
struct ho_row_facts {
    int id, channel, mast;
};

struct ho_freq_layer {
    struct ho_carrier carrier;
    HO_LIST(struct ho_cell *) cells; /* in order of channel, once the run is prepared */
    HO_LIST(int) channel_ends;       /* in `cells` */
    HO_LIST(struct ho_mast *) masts;
    struct ho_row_facts *rows; /* in the order of `cells` */
    struct ho_selection whole;
    float most_offset_db; /* the most that a measurement event adds to one of its cells */
    bool has_beams, has_unradiated, noted_range; /* the first at its cells, or at UEs */
    bool manages_beams;                          /* it has beams, and they are not ideal */
    const struct ho_emitter **emitters;          /* by row; NULL for a scripted cell */
    float sweep_share; /* of a best beam's power, what a cell's beams send that way on average */

    int first_tracked, tracked_count; /* its part of each UE's tracked cells */
    int first_channel;                /* among those of all carriers */

    /* Of a resource block in the uplink. */
    float uplink_target_dbm, uplink_noise_mw, uplink_antennas_db;

    /* With many sites, the far ones are only scanned now and then. */
    int near_count; /* of masts in a UE's usual link budget; 0 for all */
    float mean_activity, activity_variance;
    HO_LIST(struct ho_mast_class) classes;
};

static inline struct ho_freq_layer *ho_layer_of(const struct ho_carrier *carrier)
{
    return HO_OWNER(carrier, struct ho_freq_layer, carrier);
}

/* Whether its level comes from neither its mast nor a log. */
static inline bool ho_cell_is_unradiated(const struct ho_cell *cell)
{
    return cell->off || (cell->levels.count && !cell->logged);
}

/* Gives each cell its site, numbered in order of each site's first cell. */
void ho_number_sites(struct ho_scenario *scenario);

/* Sorts its cells by channel, and mounts them on masts. */
void ho_layer_prepare(struct ho_freq_layer *layer, const struct ho_sampling *sampling);
