/* A stereographic projection of the sphere. It keeps angles, and stretches lengths at a distance d
 * from the origin by (d / 2R)^2: 0.006% at 100 km, 0.1% at 400 km and 0.6% at 1,000 km. */
#include "models/geometry/geo.h"

#include "models/config/scenario.h"

#define EARTH_RADIUS_M 6371e3
#define RAD_PER_DEG (HO_PI / 180)
enum { FAITHFUL_KM = 400, FARTHEST_KM = HO_GEO_FARTHEST_M / 1000 };

struct ho_geo {
    bool has_origin, noted_stretch;
    double lat_deg, lon_deg, sin_lat, cos_lat;
    const char *first_file[2]; /* in metres, and in degrees */
};

static struct ho_geo *geo_of(struct ho_sim *sim)
{
    if (!sim->scenario->geo)
        sim->scenario->geo = ho_alloc(&sim->scope, sizeof *sim->scenario->geo);
    return sim->scenario->geo;
}

/* On the unit sphere, with x east, y north and z up at the origin. */
static struct ho_vector seen_from_origin(const struct ho_geo *geo, double lat_deg, double lon_deg)
{
    double lat = lat_deg * RAD_PER_DEG, lon = (lon_deg - geo->lon_deg) * RAD_PER_DEG;
    double outward = cos(lat) * cos(lon);

    return (struct ho_vector){ cos(lat) * sin(lon),
                               geo->cos_lat * sin(lat) - geo->sin_lat * outward,
                               geo->sin_lat * sin(lat) + geo->cos_lat * outward };
}

static bool within(struct ho_vector point, double km)
{
    return point.z >= cos(km * 1e3 / EARTH_RADIUS_M);
}

const char *ho_geo_locate(struct ho_sim *sim, double lat_deg, double lon_deg,
                          struct ho_vector *at_m)
{
    static const char swapped[] = "; are latitude and longitude swapped?";
    struct ho_geo *geo = geo_of(sim);

    if (fabs(lat_deg) > 90 || lon_deg < -180 || lon_deg > 360)
        return ho_format(&sim->scope, "latitude %.9g, longitude %.9g is not on the globe%s",
                         lat_deg, lon_deg,
                         fabs(lon_deg) <= 90 && fabs(lat_deg) <= 180 ? swapped : "");
    if (!geo->has_origin) {
        geo->has_origin = true;
        geo->lat_deg = lat_deg;
        geo->lon_deg = lon_deg;
        geo->sin_lat = sin(lat_deg * RAD_PER_DEG);
        geo->cos_lat = cos(lat_deg * RAD_PER_DEG);
    }

    struct ho_vector point = seen_from_origin(geo, lat_deg, lon_deg);

    if (!within(point, FARTHEST_KM))
        return ho_format(&sim->scope,
                         "latitude %.9g, longitude %.9g is %.0f km from the first position read "
                         "(%.9g, %.9g), and the limit is %d km%s",
                         lat_deg, lon_deg, acos(fmax(point.z, -1)) * EARTH_RADIUS_M / 1e3,
                         geo->lat_deg, geo->lon_deg, FARTHEST_KM,
                         /* NOLINTNEXTLINE(*-suspicious-call-argument): swapped on purpose */
                         within(seen_from_origin(geo, lon_deg, lat_deg), FARTHEST_KM)
                             ? swapped
                             : "; keep to one region");
    at_m->x = 2 * EARTH_RADIUS_M * point.x / (1 + point.z);
    at_m->y = 2 * EARTH_RADIUS_M * point.y / (1 + point.z);
    return NULL;
}

const char *ho_geo_project(struct ho_sim *sim, double lat_deg, double lon_deg,
                           struct ho_vector *at_m)
{
    const char *fault = ho_geo_locate(sim, lat_deg, lon_deg, at_m);
    struct ho_geo *geo = geo_of(sim);

    if (!fault && !geo->noted_stretch && hypot(at_m->x, at_m->y) > FAITHFUL_KM * 1e3) {
        geo->noted_stretch = true;
        ho_note(sim, ho_format(&sim->scope,
                               "some positions are over %d km from the first one read, where "
                               "lengths are 0.1%% to 0.6%% too long",
                               FAITHFUL_KM));
    }
    return fault;
}

bool ho_geo_unproject(struct ho_sim *sim, struct ho_vector at_m, double *lat_deg, double *lon_deg)
{
    struct ho_origin_record origin;

    if (!ho_geo_find_origin(sim, &origin))
        return false;
    ho_geo_to_degrees(origin, at_m.x, at_m.y, lat_deg, lon_deg);
    return true;
}

const char *ho_geo_proj_string(struct ho_sim *sim)
{
    const struct ho_geo *geo = geo_of(sim);

    return geo->has_origin
               ? ho_format(&sim->scope, "+proj=stere +lat_0=%.12f +lon_0=%.12f +R=%.0f +units=m",
                           geo->lat_deg, geo->lon_deg, EARTH_RADIUS_M)
               : NULL;
}

HO_TOPIC(origin, HO_ORIGIN_FIELDS, "origins", HO_LEVEL_SUMMARY,
         "Where the run's metres lie on the globe; a scenario in plain metres has no row.");

bool ho_geo_find_origin(const struct ho_sim *sim, struct ho_origin_record *origin)
{
    const struct ho_geo *geo = sim->scenario->geo;

    if (geo && geo->has_origin)
        *origin = (struct ho_origin_record){ geo->lat_deg, geo->lon_deg };
    return geo && geo->has_origin;
}

void ho_geo_to_degrees(struct ho_origin_record origin, double x_m, double y_m, double *lat_deg,
                       double *lon_deg)
{
    double u = x_m / (2 * EARTH_RADIUS_M), v = y_m / (2 * EARTH_RADIUS_M);
    double lat = origin.lat_deg * RAD_PER_DEG;
    struct ho_vector towards = { 2 * u, 2 * v, 1 - u * u - v * v }; /* as seen_from_origin has it */
    double outward = cos(lat) * towards.z - sin(lat) * towards.y;

    *lat_deg =
        atan2(cos(lat) * towards.y + sin(lat) * towards.z, hypot(towards.x, outward)) / RAD_PER_DEG;
    *lon_deg = remainder(origin.lon_deg + atan2(towards.x, outward) / RAD_PER_DEG, 360);
}

double ho_geo_distance_km(double lat_deg, double lon_deg, double to_lat_deg, double to_lon_deg)
{
    struct ho_geo from = { .lon_deg = lon_deg,
                           .sin_lat = sin(lat_deg * RAD_PER_DEG),
                           .cos_lat = cos(lat_deg * RAD_PER_DEG) };
    struct ho_vector point = seen_from_origin(&from, to_lat_deg, to_lon_deg);

    return atan2(hypot(point.x, point.y), point.z) * EARTH_RADIUS_M / 1e3;
}

void ho_geo_declare(struct ho_sim *sim, const char *path, bool in_degrees)
{
    const char **first = geo_of(sim)->first_file;

    if (first[in_degrees])
        return;
    first[in_degrees] = path;
    if (first[!in_degrees])
        ho_note(sim, ho_format(&sim->scope,
                               "%s is in metres and %s in degrees: they line up only if the "
                               "metres count from the first position in degrees",
                               first[false], first[true]));
}
