#include "models/input/footprints/footprints.h"

#include "models/input/units.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

struct reader {
    struct ho_footprints *footprints;
    const char *first_layer, *second_layer; /* of a GeoPackage, that have polygons */
};

void ho_footprint_add(struct ho_footprints *f, const struct ho_map_feature *feature,
                      enum ho_evidence evidence)
{
    struct ho_scope *scope = &f->sim->scope;
    struct ho_footprint footprint = { evidence, feature->number,
                                      .first_outline = f->outlines.count };
    const char *location = ho_feature_attribute(feature, "location");

    if (location && !strcasecmp(location, "underground")) {
        f->underground++;
        return;
    }
    HO_EACH (part, feature->parts) {
        if (part->shape != HO_OUTER_RING && part->shape != HO_INNER_RING)
            continue;
        if (f->all.count == HO_MAX_BUILDINGS || part->count > HO_MAX_CORNERS - f->vertices.count)
            ho_raise(scope, HO_BAD_INPUT,
                     "%s: it has over %d buildings or %d corners, which is the limit; cut out "
                     "the part that is needed",
                     f->path, HO_MAX_BUILDINGS, HO_MAX_CORNERS);
        footprint.outline_count++;
        HO_PUSH(
            scope, f->outlines,
            (struct ho_outline){ f->vertices.count, part->count, part->shape == HO_INNER_RING });
        for (int i = 0; i < part->count; i++)
            HO_PUSH(scope, f->vertices, part->vertices[i]);
    }
    /* Points and lines are no footprints, but a building that has lost its outline is counted. */
    if (!footprint.outline_count && feature->parts.count)
        return;
    ho_footprint_measure(&footprint, feature, f->height_attribute, f->height_unit);
    HO_PUSH(scope, f->all, footprint);
    if (footprint.outline_count && evidence > f->evidence)
        f->evidence = evidence;
}

static void add_feature(void *self, const struct ho_map_feature *feature)
{
    struct reader *reader = self;
    struct ho_footprints *f = reader->footprints;
    const char *tag = ho_feature_attribute(feature, "building");
    int before = f->vertices.count;

    /* A GeoPackage also holds plain tables, such as styles. */
    if (!feature->parts.count && !tag && !strcmp(feature->driver, "GPKG"))
        return;
    if ((f->layer && strcasecmp(f->layer, feature->layer) != 0) ||
        (tag ? !strcasecmp(tag, "no") : !strcmp(feature->driver, "OSM")))
        return;
    ho_footprint_add(f, feature,
                     tag                                                     ? HO_BY_TAG
                     : strstr(ho_words_of(feature->layer).text, " building") ? HO_BY_LAYER
                                                                             : HO_UNMARKED);
    if (f->vertices.count == before)
        return;
    f->in_degrees = !feature->in_metres;
    if (strcmp(feature->driver, "GPKG") != 0 || reader->second_layer)
        return;
    if (!reader->first_layer)
        reader->first_layer = ho_format(&f->sim->scope, "%s", feature->layer);
    else if (strcmp(reader->first_layer, feature->layer) != 0)
        reader->second_layer = ho_format(&f->sim->scope, "%s", feature->layer);
}

static bool ends_with(const char *text, const char *ending)
{
    return strlen(text) >= strlen(ending) &&
           !strcasecmp(text + strlen(text) - strlen(ending), ending);
}

static void note_missing_dbf(const struct ho_footprints *f)
{
    struct ho_scope *scope = &f->sim->scope;
    int stem = (int)(strlen(f->path) - strlen("shp"));

    if (access(ho_format(scope, "%.*sdbf", stem, f->path), F_OK) &&
        access(ho_format(scope, "%.*sDBF", stem, f->path), F_OK))
        ho_note(f->sim,
                ho_format(scope, "%s has no .dbf file beside it, which would hold its heights",
                          f->path));
}

void ho_footprints_read(struct ho_footprints *f)
{
    struct ho_scope *scope = &f->sim->scope;
    struct reader reader = { .footprints = f };

    /* GDAL would take SUMO's file for an empty one of OpenStreetMap. */
    if ((ends_with(f->path, ".xml") || ends_with(f->path, ".xml.gz")) && ho_footprints_read_sumo(f))
        return;
    ho_features_read(f->sim, (struct ho_feature_source){ f->path, f->crs, "multipolygons" },
                     add_feature, &reader);
    if (ends_with(f->path, ".shp"))
        note_missing_dbf(f);
    if (!f->vertices.count && f->layer)
        ho_raise(scope, HO_BAD_INPUT, "%s: it has no layer \"%.80s\" with polygons", f->path,
                 f->layer);
    if (!f->vertices.count)
        ho_raise(scope, HO_BAD_INPUT,
                 "%s: it has no building: a polygon, or in OpenStreetMap an area with the tag "
                 "`building` that comes after its nodes",
                 f->path);
    if (reader.second_layer && f->evidence == HO_UNMARKED)
        ho_raise(scope, HO_BAD_INPUT,
                 "%s: several layers have polygons, such as \"%.80s\" and \"%.80s\"; name the "
                 "buildings' as `layer`",
                 f->path, reader.first_layer, reader.second_layer);
}
