/* Tells the user when a model is extrapolated. */
#include "models/channel/pathloss/pathloss.h"
#include "models/geometry/buildings.h"
#include "models/phy/phy.h"

static bool note_outside(const struct ho_link *link, struct ho_range range, float value,
                         const char *what, const char *unit)
{
    struct ho_sim *sim = link->phy->radio->scenario->sim;
    const struct ho_cell *cell = link->cell;

    if (range.max == 0 || (value >= range.min && value <= range.max))
        return false;
    ho_note(sim,
            ho_format(&sim->scope,
                      "%s ran outside its range: it holds for a %s of %g to %g %s" HO_IN_THIS_RUN
                      "UE %d had %.6g %s on cell %d",
                      ho_module_path(ho_module_of(cell->pathloss)).text, what, range.min, range.max,
                      unit, link->phy->ue, value, unit, cell->object.id));
    return true;
}

/* A file says nothing of what stands beyond its outermost buildings. */
static bool note_beyond_buildings(const struct ho_link *link)
{
    enum { MARGIN_M = 100 };
    const struct ho_sampling *sampling = &link->phy->radio->sampling;
    const struct ho_buildings *buildings = sampling->scenario->buildings;
    const struct ho_track *track = link->phy->tracked.track;
    struct ho_sim *sim = sampling->scenario->sim;
    int lane = ho_current_lane(sampling->scenario);
    double x_m = sampling->origin_x_m + track->x_m[lane],
           y_m = sampling->origin_y_m + track->y_m[lane];

    if (!buildings ||
        fmax(fmax(buildings->box.x_min_m - x_m, x_m - buildings->box.x_max_m),
             fmax(buildings->box.y_min_m - y_m, y_m - buildings->box.y_max_m)) <= MARGIN_M)
        return false;
    ho_note(sim, ho_format(&sim->scope,
                           "pathloss.buildings ran beyond the outermost buildings, where it takes "
                           "the ground to be open" HO_IN_THIS_RUN "UE %d was at (%.0f, %.0f) m",
                           link->phy->ue, x_m, y_m));
    return true;
}

void ho_link_check_range(const struct ho_link *link, ho_time until)
{
    const struct ho_sampling *sampling = &link->phy->radio->sampling;
    const struct ho_cell *cell = link->cell;

    if (!cell || ho_layer_of(cell->carrier)->noted_range || cell->levels.count)
        return;

    struct ho_freq_layer *layer = ho_layer_of(cell->carrier);
    const struct ho_pathloss_model *model = ho_module_of(cell->pathloss);
    struct ho_validity valid = model->valid;
    const struct ho_track *track = link->phy->tracked.track;
    ho_time last = ho_earlier(sampling->scenario->end, until);
    struct ho_path path;

    if (model->mount)
        layer->noted_range = note_beyond_buildings(link);
    if (valid.ground_m.max == 0)
        return;
    if (model->narrow)
        model->narrow(cell->pathloss, &valid);
    ho_path_trace(&path,
                  &(struct ho_mast){ .x_m = (float)(cell->x_m - sampling->origin_x_m),
                                     .y_m = (float)(cell->y_m - sampling->origin_y_m),
                                     .wrap = cell->wrap },
                  track);
    layer->noted_range =
        note_outside(link, valid.freq_mhz, (float)cell->carrier->freq_mhz, "frequency", "MHz") ||
        note_outside(link, valid.cell_height_m, (float)cell->z_m, "cell height", "m");
    for (int i = 0; i < HO_LANES && !layer->noted_range; i++)
        if (ho_lane_time(track, i) >= ho_now(sampling->scenario) && ho_lane_time(track, i) <= last)
            layer->noted_range =
                note_outside(link, valid.ground_m, path.ground_m[i], "ground distance", "m") ||
                note_outside(link, valid.ue_height_m, track->z_m[i], "UE height", "m");
}
