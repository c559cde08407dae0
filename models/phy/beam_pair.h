/* The beams of a link, one at the cell and one at the UE, and their L1-RSRP (TS 38.133, 9.5). All
 * beams share one path, so a beam's level is the best one's times a ratio of gains. Only that path
 * is remembered, and only beams that have been best within the window are compared. */
#pragma once

#include "models/phy/radio.h"

/* Each counts from 1. */
struct ho_beam_pair {
    int cell, ue;
};

struct ho_link_beams {
    ho_lanes loss_db; /* over the block, of the serving pair against the best */
    struct ho_beam_pair serving;
    int64_t first_sample; /* of the link */
    int mask;
    struct ho_path_sample {
        float dbm, bearing_deg, elevation_deg, arrival_deg;
        struct ho_beam_pair best;
    } path[]; /* by sample number */
};

/* The rest are for a link on a carrier whose beams are managed, and safe in ho_in_parallel. */

/* Remembers the current sample, and returns its best pair. */
struct ho_beam_pair ho_sample_beams(struct ho_link *link);

/* Sets `loss_db`. */
void ho_compute_beam_loss(struct ho_link *link);

float ho_beam_l1_rsrp_dbm(const struct ho_link *link, struct ho_beam_pair pair);

/* The pair with the highest L1-RSRP; with a `cell_beam`, of those that have it. */
struct ho_beam_pair ho_best_measured_pair(const struct ho_link *link, int cell_beam);

/* Fills in the cell's strongest beams now, as many as it has up to `most`, and returns how many. */
int ho_strongest_beams(const struct ho_link *link, int *beams, int most);

/* How far that beam of a tracked cell is below the best, over the block. */
void ho_beam_shortfall_db(const struct ho_phy *phy, int index, float beam, ho_lanes loss_db);

/* For any cell. */
int ho_count_beams(const struct ho_cell *cell);
