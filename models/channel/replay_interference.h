/* Interference in a replay: what the log measured, and none that it gives no ground for. */
#pragma once

#include "models/channel/replay.h"

/* A cell's SINR is its power over `scale` times the other cells' plus `noise_mw`, which includes
 * the cells that the log does not list. */
struct ho_interference {
    ho_lanes scale, noise_mw;
};

/* Chooses the log's SINRs and RSRQs that count for one of its UEs. */
struct ho_qualities ho_qualities_choose(struct ho_scope *scope, const struct ho_replay *replay,
                                        const struct ho_log_ue *ue);

/* Over the track's block. Without a replay, they are the carrier's own scale and noise. */
void ho_replay_interference(const struct ho_freq_layer *layer, const struct ho_track *track,
                            const float *activity, struct ho_interference *interference);
