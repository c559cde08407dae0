/* Tells the user when a model is extrapolated. */
#include "models/channel/pathloss/pathloss.h"
#include "models/network/ue.h"
#include "models/phy/radio.h"

static bool note_outside(struct ho_ue *ue, struct ho_range range, float value, const char *what,
                         const char *unit)
{
    struct ho_sim *sim = ue->world->sim;
    const struct ho_cell *cell = ue->link.cell;

    if (range.max == 0 || (value >= range.min && value <= range.max))
        return false;
    ho_note(sim,
            ho_format(&sim->scope,
                      "%s ran outside its range: it holds for a %s of %g to %g %s" HO_IN_THIS_RUN
                      "UE %d had %.6g %s on cell %d",
                      ho_module_path(ho_module_of(cell->pathloss)).text, what, range.min, range.max,
                      unit, ue->object.id, value, unit, cell->object.id));
    return true;
}

void ho_pathloss_check_range(struct ho_ue *ue)
{
    const struct ho_world *world = ue->world;
    const struct ho_cell *cell = ue->link.cell;

    if (!cell || cell->carrier->noted_range || cell->levels.count)
        return;

    struct ho_carrier *carrier = cell->carrier;
    const struct ho_pathloss_model *model = ho_module_of(cell->pathloss);
    struct ho_validity valid = model->valid;
    const struct ho_track *track = ue->view.track;
    ho_time last = ho_earlier(world->end, ho_seconds(ue->stop_s));
    struct ho_path path;

    if (valid.ground_m.max == 0)
        return;
    if (model->narrow)
        model->narrow(cell->pathloss, &valid);
    ho_path_trace(&path,
                  &(struct ho_mast){ .x_m = (float)(cell->x_m - world->radio->origin_x_m),
                                     .y_m = (float)(cell->y_m - world->radio->origin_y_m),
                                     .wrap = cell->wrap },
                  track);
    carrier->noted_range =
        note_outside(ue, valid.freq_mhz, (float)carrier->freq_mhz, "frequency", "MHz") ||
        note_outside(ue, valid.cell_height_m, (float)cell->z_m, "cell height", "m");
    for (int i = 0; i < HO_LANES && !carrier->noted_range; i++)
        if (ho_lane_time(track, i) >= ho_now(world) && ho_lane_time(track, i) <= last)
            carrier->noted_range =
                note_outside(ue, valid.ground_m, path.ground_m[i], "ground distance", "m") ||
                note_outside(ue, valid.ue_height_m, track->z_m[i], "UE height", "m");
}

void ho_pathloss_check_ranges(struct ho_world *world)
{
    bool noted = true;

    HO_EACH (carrier, world->carriers)
        noted &= (*carrier)->noted_range;
    for (int i = 0; !noted && i < world->present.count; i++)
        ho_pathloss_check_range(world->present.at[i]);
}
