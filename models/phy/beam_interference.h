/* A cell interferes with the beams that it is sending on, and hears interference through those
 * that it is receiving on. Levels are those of the best beam towards the UE, so this gives the
 * share of that level which counts. */
#pragma once

#include "models/phy/radio.h"

/* Beams with weights, a vector at a time. Each vector's last lane is left for the best beam. */
struct ho_beam_mix {
    HO_LIST(struct ho_weighted_beams { ho_lanes beam, weight; }) vectors;
    float total;
};

struct ho_cell_beams {
    struct ho_beam_mix served;              /* weighted by UEs */
    struct ho_beam_mix slot[HO_DIRECTIONS]; /* by their share of the slot that is being received */
};

/* Mean shares are renewed once in this many samples. */
enum { HO_SAMPLES_A_SHARE = 4 };

void ho_beam_interference_prepare(struct ho_radio *radio, struct ho_freq_layer *layer);

/* A negative weight takes it out again. */
void ho_beam_mix_add(struct ho_scope *scope, struct ho_beam_mix *mix, int beam, float weight);

static inline void ho_beam_mix_clear(struct ho_beam_mix *mix)
{
    mix->vectors.count = 0;
    mix->total = 0;
}

/* The rest are safe in ho_in_parallel. */

/* Sets each tracked cell's mean share: over its UEs' beams, or if it has no UE over all. */
void ho_renew_beam_shares(struct ho_phy *phy);

/* Multiplies the weights of the tracked cells from `first` on by their shares, for a UE that
 * listens to the cell of that index. */
void ho_weigh_by_beams(const struct ho_phy *phy, int index, int first, ho_lanes weight);

/* The same for a UE that sends to that cell in this slot, and the others that receive in it. */
void ho_weigh_uplink_by_beams(const struct ho_phy *phy, int index, int first, ho_lanes weight);
