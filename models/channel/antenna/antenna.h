/* Antennas: gain by direction. */
#pragma once

#include "models/channel/path/path.h"

struct ho_antenna_model {
    struct ho_module module;

    /* Adds the peak gain to emitter->peak_dbm, and asks the mast for the angles that it needs. */
    void (*mount)(const void *self, const struct ho_cell *cell, struct ho_emitter *emitter,
                  struct ho_mast *mast);

    /* Sets `dbm` to the best beam's RSRP: emitter->peak_dbm, less path->loss_db, less what the
     * pattern loses in that direction. If the model has beams, sets `beam` to its number. */
    void (*radiate)(const struct ho_emitter *emitter, const struct ho_path *path, ho_lanes dbm,
                    ho_lanes beam);
    bool has_beams;

    /* With beams, optional. Given what `radiate` set, sets `blend_db` to the cell's measured
     * quality, relative to its best beam. */
    void (*consolidate)(const struct ho_emitter *emitter, const struct ho_path *path,
                        const ho_lanes dbm, const ho_lanes beam, ho_lanes blend_db);

    /* With beams, optional. The second sets `gain` to that of each lane's beam in its direction, as
     * a ratio, leaving out any factor that all beams share there. Without them, every beam is as
     * good as the best. */
    int (*count_beams)(const void *self);
    void (*beam_gain)(const struct ho_emitter *emitter, const ho_lanes bearing_deg,
                      const ho_lanes elevation_deg, const ho_lanes beam, ho_lanes gain);
};

/* clang-format off */
#define HO_LOBE_PARAMS(X, gain, width, floor) \
    X(NUMBER, gain_dbi, gain, -50, 80, "Gain at the peak") \
    X(NUMBER, beamwidth_deg, width, 0.1, 360, "Horizontal width between the 3 dB points") \
    X(NUMBER, vertical_beamwidth_deg, unset, 0.1, 180, "Vertical width; unset, 10 if the cell has a downtilt, else gain does not vary with elevation") \
    X(NUMBER, max_attenuation_db, floor, 0, 200, "How far gain can fall below the peak") \
    X(NUMBER, sidelobe_db, 200, 0, 200, "How far elevation alone can lower it")
#define HO_ANY_LOBE_PARAMS(X) HO_LOBE_PARAMS(X, unset, unset, unset)
/* clang-format on */

/* The start of an instance whose parameters start with HO_LOBE_PARAMS. */
struct ho_lobed {
    HO_MEMBERS(HO_ANY_LOBE_PARAMS)
};

/* `mount` for such a module. */
void ho_lobe_mount(const void *self, const struct ho_cell *cell, struct ho_emitter *emitter,
                   struct ho_mast *mast);

/* How far below its peak the lobe is, in that direction. */
HO_INLINE float ho_lobe_loss_db(const struct ho_emitter *emitter, float off_axis_deg,
                                float elevation_deg)
{
    const struct ho_lobe *lobe = &emitter->lobe;
    float above_deg = elevation_deg + emitter->downtilt_deg;
    float vertical_db =
        ho_minf(lobe->vertical_db_per_deg2 * above_deg * above_deg, lobe->sidelobe_db);

    return ho_minf(lobe->db_per_deg2 * off_axis_deg * off_axis_deg + vertical_db, lobe->floor_db);
}

/* The same angle, from -180 to 180 degrees. */
HO_INLINE float ho_fold_deg(float angle_deg)
{
    return angle_deg - 360 * rintf(angle_deg * (1.0F / 360));
}
