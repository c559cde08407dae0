/* An antenna for hosim: a cardioid, whose gain falls smoothly from the cell's azimuth to its back.
 *
 *     cc -O2 -shared -fPIC starter.c $(pkg-config --cflags --libs hosim) -o starter.so
 *     hosim run city --plugin starter.so cell.antenna=starter antenna.starter.back_db=25
 *
 * <hosim/plugin.h> has beams, and a lobe with downtilt. */
#include <hosim/plugin.h>

/* Each row is a parameter: type, name, default, least, greatest, meaning. */
/* clang-format off */
#define PARAMS(X) \
    X(NUMBER, gain_dbi, 14, -50, 80, "Gain straight ahead") \
    X(NUMBER, back_db, 30, 0, 100, "How much less it is straight behind")
/* clang-format on */
HO_PARAMS(PARAMS);

/* Once for each cell. A path has only the angles that are asked for here. */
static void mount(const void *self, const struct ho_cell *cell, struct ho_emitter *emitter,
                  struct ho_mast *mast)
{
    emitter->peak_dbm += (float)((const params *)self)->gain_dbi;
    mast->needs_bearing = true;
}

/* Gives the level at the UE for a block of samples, so the path's loss is taken off too. It runs
 * ahead and on any thread, and must depend on its arguments alone. */
static void radiate(const struct ho_emitter *emitter, const struct ho_path *path, ho_lanes dbm,
                    ho_lanes beam)
{
    const params *p = emitter->antenna;

    for (int i = 0; i < HO_LANES; i++) {
        float off_axis_rad = (path->bearing_deg[i] - emitter->azimuth_deg) * 0.017453293F;
        float pattern_db = (float)p->back_db * (1 - cosf(off_axis_rad)) / 2;

        dbm[i] = emitter->peak_dbm - path->loss_db[i] - pattern_db;
    }
}

HO_MODULE(ho_antenna_model, antenna_starter) = {
    { HO_NAMED("antenna", "starter"), .doc = "Gain that falls smoothly from front to back." },
    .mount = mount,
    .radiate = radiate,
};
