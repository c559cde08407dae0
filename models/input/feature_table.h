/* A file of features as a table, so that attributes are read as a CSV file's columns are. */
#pragma once

#include "models/input/table.h"

#define HO_FEATURE_ENDINGS "geojson|json|kml|kmz|gpkg|shp|fgb"

/* Whether the name has one of those endings. */
bool ho_names_features(const char *path);

/* A row for each point; or, if lines are preferred and the file has any, for each of their
 * vertices. Other features are skipped with a note. The columns are `feature`, the position,
 * `layer`, the attributes, and any third coordinate: `agl` if it counts from the ground, else
 * `third_coordinate`. */
struct ho_table *ho_feature_table(struct ho_sim *sim, const char *path, const char *crs,
                                  bool prefers_lines);
