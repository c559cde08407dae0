/* A file's building footprints, as it gives them. */
#pragma once

#include "models/input/gdal/features.h"

enum { HO_MAX_BUILDINGS = 2000000, HO_MAX_CORNERS = 50000000, HO_MAX_BUILDING_M = 1000 };

/* How plainly a file says that a polygon is a building. Only its plainest ones are taken. */
enum ho_evidence { HO_UNMARKED, HO_BY_LAYER, HO_BY_TAG };

struct ho_footprint {
    enum ho_evidence evidence;
    int number;               /* of its feature */
    double height_m, storeys; /* NaN if unknown */
    bool has_bad_height;      /* there is one, but it cannot be read or believed */
    int first_outline, outline_count;
};

struct ho_outline {
    int first_vertex, count;
    bool is_inner;
};

struct ho_footprints {
    struct ho_sim *sim;
    const char *path, *crs, *layer, *height_attribute; /* all but the first may be NULL */
    const char *height_unit;                           /* of plain numbers, or NULL */

    int underground; /* buildings that were left out */
    bool in_degrees;
    enum ho_evidence evidence; /* the plainest */
    HO_LIST(struct ho_footprint) all;
    HO_LIST(struct ho_outline) outlines;
    HO_LIST(struct ho_vertex) vertices;
};

/* Reads the file, whatever its format. Refuses one that has no building. */
void ho_footprints_read(struct ho_footprints *footprints);

/* For the readers. The second returns false if the file's XML is not SUMO's. */
void ho_footprint_add(struct ho_footprints *footprints, const struct ho_map_feature *feature,
                      enum ho_evidence evidence);
bool ho_footprints_read_sumo(struct ho_footprints *footprints);

/* Sets the height and the storeys, from the attributes. */
void ho_footprint_measure(struct ho_footprint *footprint, const struct ho_map_feature *feature,
                          const char *height_attribute, const char *height_unit);
