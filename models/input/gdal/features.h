/* Points, lines and polygons with their attributes, through GDAL: from OpenStreetMap, GeoJSON,
 * GeoPackage, FlatGeobuf, KML, KMZ and shapefiles. */
#pragma once

#include "core/module/sim.h"
#include "models/geometry/position.h"

/* WGS 84, for ho_geo_project. In a feature that is `in_metres`, they are y and x. */
struct ho_vertex {
    double lat_deg, lon_deg;
    double z_m; /* NaN if the file has none */
};

enum ho_shape { HO_POINT, HO_LINE, HO_OUTER_RING, HO_INNER_RING };

/* Inner rings follow their outer ring. A ring's last vertex is usually its first again. */
struct ho_map_part {
    enum ho_shape shape;
    const struct ho_vertex *vertices;
    int count; /* at least 1 */
};

/* All of it lasts only for the visit. */
struct ho_map_feature {
    const char *path, *driver, *layer; /* GDAL's names, such as "OSM" and "multipolygons" */
    int number;                        /* in the file, from 1 */
    bool in_metres;
    HO_LIST(struct ho_map_part) parts; /* none if it has no geometry */
    HO_LIST(struct ho_attribute { const char *name, *value; }) attributes; /* those that are set */
};

struct ho_feature_source {
    const char *path;
    const char *crs; /* in place of the file's own: "EPSG:32632", PROJ's string, "local" or NULL */
    const char *osm_layers; /* optional, to save time: the only ones wanted, as "points,lines" */
};

/* Visits the features of every layer. `visit` may raise errors. The file itself is among the run's
 * inputs if it came from a PATH parameter; this adds those that are read with it. */
void ho_features_read(struct ho_sim *sim, struct ho_feature_source source,
                      void (*visit)(void *self, const struct ho_map_feature *feature), void *self);

/* The attribute of that name, whatever its case, or NULL. OpenStreetMap's tags are attributes. */
const char *ho_feature_attribute(const struct ho_map_feature *feature, const char *name);

/* Stops the run with "path: feature 7: why". */
_Noreturn void ho_feature_refuse(struct ho_sim *sim, const struct ho_map_feature *feature,
                                 const char *why);

/* Turns vertices that hold northings and eastings into degrees. `path` is for messages. */
void ho_vertices_to_degrees(struct ho_sim *sim, const char *path, const char *crs,
                            struct ho_vertex *vertices, int count);

/* The same for one position after another, in x and y. The first gives NULL for no `crs`, or for
 * "local"; the second returns NULL, or why it cannot be done. */
struct ho_gdal *ho_crs_open(struct ho_sim *sim, const char *path, const char *crs);
const char *ho_crs_to_degrees(struct ho_gdal *crs, struct ho_vector *at);
