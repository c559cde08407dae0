/* Keeps a link on its best beams: L1 reports and the switch that follows one (TS 38.214, 5.1.5),
 * and beam failure detection and recovery (TS 38.321, 5.17). A sample holds until the next, so
 * reports and instances are scheduled only while they can change something. */
#pragma once

#include "models/l2/mac/airtime.h"

struct ho_beam_manager {
    struct ho_claim *claim;
    struct ho_link *link;
    struct ho_timer switching, detection; /* the latter also times a recovery */
    int next_beam, chosen_beam;           /* the latter by a policy, or 0 */
    int instances, attempts;              /* towards a beam failure, and of its recovery */
    ho_time last_instance;
    ho_time recovered; /* detection looks no further back */
    ho_time bad_until; /* while a sample below Qout is in its window */
};

/* The link is about to leave its cell. */
void ho_beam_manager_stop(struct ho_beam_manager *manager);

/* For a link on a carrier that has beams. The first takes the current sample if nothing will come
 * of it, says whether it did, and is safe in ho_in_parallel. The second takes it in any case. */
bool ho_beam_manager_try_sample(struct ho_beam_manager *manager);
void ho_beam_manager_sample(struct ho_beam_manager *manager);

/* Switches to that beam, and stays on it until it fails or the UE changes cell. With 0, L1 reports
 * decide again. */
void ho_beam_manager_choose(struct ho_beam_manager *manager, int beam);
