#include "models/network/world.h"

HO_PARAMS_OF(struct ho_simulation, HO_SIMULATION_PARAMS);

static void make(struct ho_sim *sim, void *self)
{
    params *p = self;

    if (p->map_seed < 0)
        p->map_seed = p->seed;
    if (!sim->drew) {
        sim->seed = p->seed;
        sim->map_seed = p->map_seed;
    }
}

HO_MODULE(ho_module, simulation_module) = {
    HO_NAMED("simulation", NULL),
    .doc = "The run's length, seeds and policy.",
    .role = HO_SECTION,
    .make = make,
};
