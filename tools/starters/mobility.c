/* A mobility model for hosim: a bus that drives east, and waits at each stop.
 *
 *     cc -O2 -shared -fPIC starter.c $(pkg-config --cflags --libs hosim) -o starter.so
 *     hosim run highway --plugin starter.so ue.mobility=starter mobility.starter.wait_s=5
 *
 * <hosim/plugin.h> has all that a leg holds. */
#include <hosim/plugin.h>

/* Each row is a parameter: type, name, default, least, greatest, meaning. */
/* clang-format off */
#define PARAMS(X) \
    X(NUMBER, speed_mps, 20, 0.1, 200, "Speed between stops") \
    X(NUMBER, spacing_m, 400, 1, 100000, "Distance between stops") \
    X(NUMBER, wait_s, 10, 0, 3600, "Time at each")
/* clang-format on */
HO_PARAMS(PARAMS);

/* Movement is a chain of straight legs. Each comes standing still where the last one ended, the
 * first where the UE was placed. Legs are also worked out ahead and on any thread, so keep state in
 * leg->memory and draw from &leg->rng. */
static void next(const void *self, struct ho_leg *leg)
{
    const params *p = self;
    struct ho_vector stop_m = leg->from_m;

    stop_m.x += p->spacing_m;
    if (leg->index % 2)
        leg->end_s = leg->start_s + p->wait_s;
    else
        ho_leg_travel(leg, stop_m, p->speed_mps);
}

HO_MODULE(ho_mobility_model, mobility_starter) = {
    { HO_NAMED("mobility", "starter"), .doc = "Drives east, and waits at each stop." },
    .next = next,
};
