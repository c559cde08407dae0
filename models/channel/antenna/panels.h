/* A UE's antenna panels in FR2 (TR 38.802, table A.2.1-8). Each is a row of four elements with four
 * beams, and the UE uses one beam at a time. Angles are clockwise from where the UE faces. */
#pragma once

#include "models/channel/path/path.h"
#include "models/config/ue.h"
#include "models/geometry/mobility/mobility.h"

/* Sets the track's headings from lane `first` on, for a UE on that leg. */
void ho_panels_face(struct ho_track *track, const struct ho_ue *ue, const struct ho_leg *leg,
                    int first);

/* The best beam for each angle, from 1; and a beam's gain, as a ratio. */
void ho_panels_best(int panels, const ho_lanes angle_deg, ho_lanes beam);
void ho_panels_gain(int panels, const ho_lanes angle_deg, const ho_lanes beam, ho_lanes gain);

/* Takes the best beam's gain off the path's loss. */
void ho_panels_receive(struct ho_path *path);

/* The angle at which the UE sees a cell that sees it at that bearing. */
HO_INLINE float ho_arrival_deg(const struct ho_track *track, int lane, float bearing_deg)
{
    return bearing_deg + 180 - track->heading_deg[lane];
}
