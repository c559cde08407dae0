/* What the files that turn a log into cells and UEs share. */
#pragma once

#include "models/channel/replay.h"
#include "models/config/scenario.h"

/* clang-format off */
#define HO_REPLAY_PARAMS(X) \
    X(PATH, path, required, "The log, a CSV file") \
    X(MAP, columns, unset, "Headings that are not the usual ones, as `{ rsrp_dbm = \"Signal\" }`") \
    X(CHOICE, shape, unset, HO_LOG_SHAPES, "A row for each cell, a column for each, or the serving cell and its neighbours; unset, as the table shows") \
    X(OBJECT, carrier, unset, carrier, "For all its cells, if the log has no column of carriers") \
    X(OBJECT, nr_carrier, unset, carrier, "For the NR cells of a non-standalone log that `carriers` gives none; unset, each of its NR carriers gets a default one") \
    X(FLAG, co_channel, false, "Its cells interfere with each other even if neither the log nor `carrier` says that they share a carrier") \
    X(MAP, carriers, unset, "The carrier for each value in that column; unset, each gets a default one") \
    X(NUMBER, hold_s, unset, 0, HO_MAX_S, "Two levels of a cell at most this far apart are joined by a line; unset, three of the log's steps") \
    X(NUMBER, fade_db_per_s, 3, 0.01, 1e6, "How fast a cell that is no longer listed fades; 40 dB down it is gone") \
    X(NUMBER, gap_s, unset, 0, HO_MAX_S, "A longer time without any level is left out, and the UE returns as a new one; unset, 20, or `hold_s` if that is longer") \
    X(BASE, ue, unset, ue, "For all its UEs: `x_m`, `y_m` and `z_m` are added to the log's, and `start_s` and `stop_s` cut its times")
/* clang-format on */

struct ho_replay_params {
    HO_MEMBERS(HO_REPLAY_PARAMS)
};

struct builder {
    struct ho_sim *sim;
    const struct ho_replay_params *p;
    const struct ho_log *log;
    struct ho_replay *replay;
    int gaps, changes_in_gaps, repeats;
    int qualities, estimates; /* logged SINRs in use, and those of them that are from an RSRQ */
    ho_time gap_time;
};

static inline bool same_series(const struct ho_level_read *a, const struct ho_level_read *b)
{
    return a->ue == b->ue && a->cell == b->cell;
}

/* In this order. */
void ho_replay_add_cells(const struct builder *b);
void ho_replay_add_ues(struct builder *b);
