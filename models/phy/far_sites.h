/* On a carrier with many sites, a UE's link budget covers only the masts that are strong where it
 * is about to go. A scan chooses those, and sums the others at 16 times spread over many blocks.
 * It also estimates the error of that sum, and covers more masts, or all, if that is too great. */
#pragma once

#include "models/phy/radio.h"

/* A scan may choose this many times the carrier's `near_count`. */
enum { HO_WIDE_FOR_EACH_NEAR = 3 };

/* What a UE keeps of one carrier's last scan. */
struct ho_scan {
    int64_t first_sample;
    int stride; /* samples between its lanes, and so the blocks that it lasts; 0 before the first */
    int switches;                 /* of cells on or off, before it */
    float x_m, y_m, z_m, reach_m; /* it holds within that distance of that place */
    float mean_activity;          /* the carrier's, then */
    int near_count;               /* 0 if it gave way to the exact sum */
    int *near;                    /* masts, in order */
    ho_lanes *far_mw;             /* by channel, weighted by each cell's activity then */
};

/* Decides whether the carrier is scanned, once it has its masts. */
void ho_far_prepare(struct ho_radio *radio, struct ho_freq_layer *layer);

/* Before a block, takes stock of the loads on a carrier that is scanned. */
void ho_far_review(const struct ho_radio *radio, struct ho_freq_layer *layer);

/* The masts and cells of the UE's current block, with those that it must keep among them.
 * It lasts until the scratch is next used. */
struct ho_selection ho_far_select(struct ho_phy *phy, const struct ho_freq_layer *layer,
                                  struct ho_scan *scan, struct ho_scratch *scratch);

/* Adds the other masts' interference in this block to `untracked_mw`, by channel. */
void ho_far_add(const struct ho_radio *radio, const struct ho_freq_layer *layer,
                const struct ho_scan *scan, ho_lanes *untracked_mw);
