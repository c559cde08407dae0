/* The handovers that give one UE the most data, less a price for each, over the true channel.
 *
 * Rates change only at samples, so a handover does best when it is decided, leaves or arrives on
 * one, and only those times are tried. That could miss something only where one handover has to
 * wait for the end of another, and nothing if the latencies are whole samples. */
#pragma once

#include "models/policy/truth.h"

struct ho_schedule {
    HO_LIST(struct ho_move {
        ho_time decided;
        int target;
    })
    moves;       /* the last first */
    double mbit; /* that the UE could receive */
};

/* For a UE that is in `cell` now. The moves are in the run's scope. */
struct ho_schedule ho_optimum(struct ho_host *host, struct ho_truth *truth, int ue, int cell,
                              double price_mbit);
