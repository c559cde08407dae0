/* The handovers that give one UE the most data, less their prices, over the true channel.
 *
 * Rates change only at samples, so a handover does best when it is decided, leaves or arrives on
 * one, and only those times are tried. That could miss something only where one handover has to
 * wait for the end of another, and nothing if the latencies are whole samples.
 *
 * Only the best history into each cell is kept. With a price for ping-pongs, or with links that can
 * fail, a worse one could have had the better future, so the result is then only near the best. */
#pragma once

#include "models/policy/truth.h"

struct ho_problem {
    double price_mbit, no_data_mbit_per_s, ping_pong_mbit;
    bool links_fail; /* messages need a link, and T310 ends a stay without one */

    int ue, cell; /* where it is now */
    int previous; /* the cell that it has just been handed over from, or 0 */
    ho_time end;
    int last_cell; /* where it must be then, or 0 */
};

struct ho_schedule {
    HO_LIST(struct ho_move {
        ho_time decided;
        int source, target;
    })
    moves;       /* the last first; one that starts elsewhere than expected follows a failure */
    int changes; /* of cell: moves and failures */
    double mbit; /* that the UE could receive; minus infinity if there is no way */
};

/* The moves are in the run's scope. `plain`, unless NULL, gets the best with `price_mbit` alone and
 * links that never fail, from the same look at the channel. */
struct ho_schedule ho_optimum(struct ho_host *host, struct ho_truth *truth,
                              const struct ho_problem *problem, struct ho_schedule *plain);
