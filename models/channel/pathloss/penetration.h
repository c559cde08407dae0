/* Outdoor-to-indoor (O2I) penetration loss, of buildings and cars (TR 38.901, 7.4.3). */
#pragma once

#include "models/channel/pathloss/pathloss.h"
#include "models/config/scenario.h"

/* The library's own. */

/* What lies between a UE and the open air. It is the same for all the UE's links. */
struct ho_penetration {
    enum ho_indoor kind; /* never HO_ANY_BUILDING */
    float depth_m;       /* d2D-in */
    float deviation_db;  /* from the mean loss of its kind */
};

/* That of the UE which has, or will have, this id. It depends on no other UE. */
struct ho_penetration ho_penetration_draw(struct ho_sim *sim, const struct ho_ue *ue, int id);

/* That of every UE, by id from 1; NULL if all are outdoors. */
const struct ho_penetration *ho_penetration_draw_all(const struct ho_scenario *scenario);

/* Whether the path enters a building from outside. */
static inline bool ho_path_is_o2i(const struct ho_path *path)
{
    const struct ho_penetration *penetration = path->track->penetration;

    return penetration && ho_is_building(penetration->kind) &&
           !((const struct ho_pathloss_model *)ho_module_of(path->mast->pathloss))->same_building;
}

/* Gives an O2I path's states their own probability and shadowing. */
void ho_penetration_adjust_states(const struct ho_path *path, struct ho_states *states);

/* Adds the loss to paths whose masts share a model, and whose UE has a penetration. */
void ho_penetration_apply(struct ho_path *paths, int count);
