/* A link to one serving cell: its SINR and rate, which hold from one sample to the next. */
#pragma once

#include "core/base/slab.h"
#include "models/phy/beam_pair.h"
#include "models/phy/radio.h"
#include "models/phy/rate/rate.h"

struct ho_link {
    struct ho_cell *cell; /* NULL while there is none */
    struct ho_link_block *block;
    float sinr, sinr_db;
    float alone_mbps;   /* with the cell to itself */
    int index;          /* among the tracked cells */
    int beam;           /* the cell's; 0 unless the carrier has beams */
    float beam_loss_db; /* by which its beams fall short of the best pair */
    int history_mask;
    float *history;              /* linear SINR, by sample number */
    struct ho_link_beams *beams; /* only where beams are managed */
    struct ho_phy *phy;
    struct ho_link *next;
    ho_time joined;
};

void ho_link_lay_out(struct ho_link *link, struct ho_slab *slab);

void ho_link_join(struct ho_link *link, struct ho_cell *cell);
void ho_link_leave(struct ho_link *link);

/* Computes the link over the current block, or with interference that follows load, at the current
 * sample. Safe in ho_in_parallel. */
void ho_link_compute(struct ho_link *link);

/* Moves to the current sample. Safe in ho_in_parallel. */
void ho_link_sample(struct ho_link *link);

/* Puts the link on those beams, at once. */
void ho_link_set_beams(struct ho_link *link, struct ho_beam_pair pair);

static inline bool ho_link_manages_beams(const struct ho_link *link)
{
    return ho_layer_of(link->cell->carrier)->manages_beams;
}

/* Linear, over the window that ends at `now`, each sample holding until the next. NaN until the UE
 * has been on its cell for a whole window. */
double ho_link_mean_sinr(const struct ho_link *link, ho_time now, ho_time window);

/* Notes, once a carrier, that the link is outside its path loss model's range before `until`. */
void ho_link_check_range(const struct ho_link *link, ho_time until);

/* As it was at a time that a CQI report can date from. */
float ho_link_past_sinr_db(const struct ho_link *link, ho_time t);
void ho_link_prefetch_past(const struct ho_link *link);

/* From the tracked cell of that index, now, if each cell sent that share of its power, by id. */
float ho_sinr_db_with(const struct ho_phy *phy, int index, const float *activity);

/* Sets the block's rates by the carrier's model and its share of downlink slots; or gives one. */
void ho_downlink_rate(const struct ho_carrier *carrier, struct ho_link_block *block);
float ho_rate_mbps(const struct ho_carrier *carrier, float sinr_db, int antennas);

/* The same, for a block whose `sinr_db` is as measured, without the gain of its `antennas`. */
void ho_rate_with_antennas(const struct ho_carrier *carrier, struct ho_link_block *block);

/* What any cell would give the UE now, on their best beams; minus infinity without a signal. */
float ho_cell_sinr_db(struct ho_phy *phy, const struct ho_cell *cell);
float ho_cell_snr_db(struct ho_phy *phy, const struct ho_cell *cell);

/* By index, a close upper bound on that SINR. It lasts until the thread's scratch is next used. */
const float *ho_most_sinr_db(const struct ho_phy *phy, int thread);
