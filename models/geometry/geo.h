/* From latitude and longitude to metres east and north of one origin: the first such position that
 * the run reads. */
#pragma once

#include "core/module/sim.h"
#include "models/geometry/position.h"

enum { HO_GEO_FARTHEST_M = 1000000 };

/* Sets x and y. Returns NULL, or why the position cannot be used. */
const char *ho_geo_project(struct ho_sim *sim, double lat_deg, double lon_deg,
                           struct ho_vector *at_m);

/* The same, for the edge of a map, where nothing need happen: it makes no note of the stretch. */
const char *ho_geo_locate(struct ho_sim *sim, double lat_deg, double lon_deg,
                          struct ho_vector *at_m);

/* The inverse. Returns false, and sets nothing, if no position in degrees has been read. */
bool ho_geo_unproject(struct ho_sim *sim, struct ho_vector at_m, double *lat_deg, double *lon_deg);

/* The projection as PROJ writes it, or likewise NULL. */
const char *ho_geo_proj_string(struct ho_sim *sim);

/* clang-format off */
#define HO_ORIGIN_FIELDS(X, T) \
    X(T, REAL, lat_deg, "Latitude of the point where `x_m` and `y_m` are 0") \
    X(T, REAL, lon_deg, "Its longitude")
HO_RECORD(origin, HO_ORIGIN_FIELDS);
/* clang-format on */

/* False if the run has read no position in degrees. */
bool ho_geo_find_origin(const struct ho_sim *sim, struct ho_origin_record *origin);

/* The inverse for any origin, such as a trace's. The longitude is from -180 to 180. */
void ho_geo_to_degrees(struct ho_origin_record origin, double x_m, double y_m, double *lat_deg,
                       double *lon_deg);

/* Along the great circle. */
double ho_geo_distance_km(double lat_deg, double lon_deg, double to_lat_deg, double to_lon_deg);

/* Readers tell which a file is in, since files in degrees and in metres seldom line up. */
void ho_geo_declare(struct ho_sim *sim, const char *path, bool in_degrees);
