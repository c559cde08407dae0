#include "models/config/scenario.h"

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

void ho_require_own_network(const struct ho_scenario *scenario, const char *need)
{
    if (scenario->other_simulator)
        ho_refuse(scenario->sim, scenario->simulation->policy, "%s cannot run in %s: it %s",
                  ho_object_path(scenario->simulation->policy).text, scenario->other_simulator,
                  need);
}

void ho_check_times(struct ho_sim *sim, const void *object, const char *name,
                    const struct ho_rows *rows)
{
    double last_s = 0;

    for (int r = 0; r < rows->count; r++) {
        double t_s = rows->at[(ptrdiff_t)r * rows->width];

        if (t_s < last_s)
            ho_refuse(sim, object, "%s: row %d is at %g s, which is before %g s", name, r + 1, t_s,
                      last_s);
        last_s = t_s;
    }
}

HO_MODULE(ho_module, simulation_module) = {
    HO_NAMED("simulation", NULL),
    .doc = "The run's length, seeds and policy.",
    .role = HO_SECTION,
    .make = make,
};
