#include "models/channel/antenna/antenna.h"

#define USUAL_VERTICAL_BEAMWIDTH_DEG 10

void ho_lobe_mount(const void *self, const struct ho_cell *cell, struct ho_emitter *emitter,
                   struct ho_mast *mast)
{
    const struct ho_lobed *p = self;
    double height_deg = p->vertical_beamwidth_deg;

    if (isnan(height_deg))
        height_deg = isnan(cell->downtilt_deg) ? INFINITY : USUAL_VERTICAL_BEAMWIDTH_DEG;
    emitter->peak_dbm += (float)p->gain_dbi;
    emitter->lobe = (struct ho_lobe){
        .floor_db = (float)p->max_attenuation_db,
        .sidelobe_db = (float)p->sidelobe_db,
        .db_per_deg2 = (float)(12 / pow(p->beamwidth_deg, 2)),
        .vertical_db_per_deg2 = (float)(12 / pow(height_deg, 2)),
    };
    mast->needs_bearing = true;
    mast->needs_elevation |= isfinite(height_deg);
}
