/* A path loss model for hosim: free space up to a breakpoint, and a steeper slope beyond it.
 *
 *     cc -O2 -shared -fPIC starter.c $(pkg-config --cflags --libs hosim) -o starter.so
 *     hosim run highway --plugin starter.so carrier.pathloss=starter pathloss.starter.exponent=3
 *
 * <hosim/plugin.h> has all that a model knows of a path. */
#include <hosim/plugin.h>

/* Each row gives a member of `params`, a parameter for scripts and the command line, its range
 * check, its help and its row in the trace: type, name, default, least, greatest, meaning. */
/* clang-format off */
#define PARAMS(X) \
    X(NUMBER, breakpoint_m, 100, 1, 100000, "Where free space ends") \
    X(NUMBER, exponent, 4, 2, 10, "Beyond it, loss grows by ten times this for each tenfold distance")
/* clang-format on */
HO_PARAMS(PARAMS);

/* A path holds a block of samples from one mast to one UE, a sample in each lane. Blocks are worked
 * out ahead and on any thread, so the loss must depend on the path and the parameters alone. */
static void loss(const void *self, struct ho_path *path)
{
    const params *p = self;
    float at_1m_db = ho_free_space_at_1m_db(path);
    float log_breakpoint = ho_log10f((float)p->breakpoint_m);
    float extra_db = 10 * (float)p->exponent - 20;

    for (int i = 0; i < HO_LANES; i++) {
        float beyond = ho_maxf(path->log_distance[i] - log_breakpoint, 0);

        path->loss_db[i] = at_1m_db + 20 * path->log_distance[i] + extra_db * beyond;
    }
}

HO_MODULE(ho_pathloss_model, pathloss_starter) = {
    { HO_NAMED("pathloss", "starter"),
      .doc = "Free space up to a breakpoint, and a steeper slope beyond it." },
    .loss = loss,
};
