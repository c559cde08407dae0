#include "models/channel/antenna/panels.h"

#include "models/channel/antenna/antenna.h"
#include "models/channel/antenna/array_factor.h"

enum { ELEMENTS = 4, BEAMS = 4, GAIN_DBI = 5, BEAMWIDTH_DEG = 90, FLOOR_DB = 25 };

void ho_panels_face(struct ho_track *track, const struct ho_ue *ue, const struct ho_leg *leg,
                    int first)
{
    double heading_deg = isnan(ue->heading_deg)
                             ? atan2(leg->velocity_mps.x, leg->velocity_mps.y) * 180 / M_PI
                             : ue->heading_deg;

    for (int i = first; i < HO_LANES; i++) {
        double turns =
            (heading_deg + ue->turn_deg_per_s * ho_to_seconds(ho_lane_time(track, i))) / 360;

        track->heading_deg[i] = (float)(360 * (turns - rint(turns)));
    }
}

/* Two panels face left and right. Others are a quarter of a turn apart, around the front. */
HO_INLINE float step_deg(int panels)
{
    return panels == 2 ? 180 : 90;
}

HO_INLINE float off_axis_deg(int panels, float panel, float angle_deg)
{
    return ho_fold_deg(angle_deg - (panel - (float)(panels - 1) / 2) * step_deg(panels));
}

HO_VECTOR void ho_panels_best(int panels, const ho_lanes angle_deg, ho_lanes beam)
{
    const struct ho_element_row row = ho_element_row(ELEMENTS, 0.5, BEAMS, 0, 1);
    float last = (float)panels - 1, per_deg = 1 / step_deg(panels);

    HO_EACH_LANE (i) {
        float panel =
            ho_minf(ho_maxf(rintf(ho_fold_deg(angle_deg[i]) * per_deg + last / 2), 0), last);

        beam[i] = 1 + panel * BEAMS +
                  ho_nearest_beam(&row, ho_sin_deg(off_axis_deg(panels, panel, angle_deg[i])));
    }
}

HO_VECTOR void ho_panels_gain(int panels, const ho_lanes angle_deg, const ho_lanes beam,
                              ho_lanes gain)
{
    const struct ho_element_row row = ho_element_row(ELEMENTS, 0.5, BEAMS, 0, 1);

    HO_EACH_LANE (i) {
        float panel = floorf((beam[i] - 0.5F) / BEAMS),
              off_deg = off_axis_deg(panels, panel, angle_deg[i]);
        float loss_db =
            ho_minf(12.0F / (BEAMWIDTH_DEG * BEAMWIDTH_DEG) * off_deg * off_deg, FLOOR_DB);

        gain[i] = ho_from_db(GAIN_DBI - loss_db) *
                  ho_array_factor(&row, beam[i] - 1 - panel * BEAMS, ho_sin_deg(off_deg));
    }
}

HO_VECTOR void ho_panels_receive(struct ho_path *path)
{
    _Alignas(64) ho_lanes angle_deg, beam, gain;

    HO_EACH_LANE (i)
        angle_deg[i] = ho_arrival_deg(path->track, i, path->bearing_deg[i]);
    ho_panels_best(path->track->panels, angle_deg, beam);
    ho_panels_gain(path->track->panels, angle_deg, beam, gain);
    HO_EACH_LANE (i)
        path->loss_db[i] -= ho_to_db(gain[i]);
}
