#include "models/input/gdal/features.h"

#include "models/input/gdal/dataset.h"

#include <math.h>
#include <string.h>
#include <strings.h>

struct reader {
    struct ho_gdal *gdal;
    struct ho_feature_source source;
    void (*visit)(void *self, const struct ho_map_feature *feature);
    void *self;
    struct ho_map_feature feature;
    HO_LIST(struct ho_vertex) vertices;
    HO_LIST(char) text; /* the attributes' names and values, each ended by a NUL */
};

const char *ho_feature_attribute(const struct ho_map_feature *feature, const char *name)
{
    HO_EACH (attribute, feature->attributes)
        if (!strcasecmp(attribute->name, name))
            return attribute->value;
    return NULL;
}

void ho_feature_refuse(struct ho_sim *sim, const struct ho_map_feature *feature, const char *why)
{
    ho_raise(&sim->scope, HO_BAD_INPUT, "%s: feature %d: %s", feature->path, feature->number, why);
}

/* Returns NULL, or why it cannot be done. */
static const char *to_degrees(const struct ho_gdal *gdal, struct ho_vertex *vertex)
{
    double x = vertex->lon_deg, y = vertex->lat_deg;

    if (isfinite(x + y) &&
        (!gdal->to_degrees ||
         gdal->call.OCTTransform(gdal->to_degrees, 1, &vertex->lon_deg, &vertex->lat_deg, NULL)) &&
        (!gdal->to_degrees || fmax(fabs(vertex->lon_deg), fabs(vertex->lat_deg)) <= 360))
        return NULL;
    return ho_format(&gdal->sim->scope,
                     "(%.9g, %.9g) is no position in %.80s; if the file is in another coordinate "
                     "system, give that as crs",
                     x, y, gdal->crs ? gdal->call.OSRGetName(gdal->crs) : "metres");
}

/* NOLINTNEXTLINE(misc-no-recursion): GDAL limits how deep collections nest */
static void add_parts(struct reader *reader, void *geometry, enum ho_shape shape_of_line)
{
    const struct ho_libgdal *call = &reader->gdal->call;
    struct ho_sim *sim = reader->gdal->sim;
    const char *type = call->OGR_G_GetGeometryName(geometry);
    bool is_polygon = !strcmp(type, "POLYGON") || !strcmp(type, "TRIANGLE");
    int members = call->OGR_G_GetGeometryCount(geometry);

    for (int i = 0; i < members; i++)
        add_parts(reader, call->OGR_G_GetGeometryRef(geometry, i),
                  !is_polygon ? HO_LINE
                  : i         ? HO_INNER_RING
                              : HO_OUTER_RING);
    if (members || call->OGR_G_IsEmpty(geometry))
        return;

    struct ho_map_part part = { call->OGR_G_GetDimension(geometry) ? shape_of_line : HO_POINT, NULL,
                                call->OGR_G_GetPointCount(geometry) };

    for (int i = 0; i < part.count; i++) {
        struct ho_vertex vertex = { 0 };

        call->OGR_G_GetPoint(geometry, i, &vertex.lon_deg, &vertex.lat_deg, &vertex.z_m);
        vertex.z_m = call->OGR_G_Is3D(geometry) ? vertex.z_m : NAN;

        const char *fault = to_degrees(reader->gdal, &vertex);

        if (fault)
            ho_feature_refuse(sim, &reader->feature, fault);
        HO_PUSH(&sim->scope, reader->vertices, vertex);
    }
    HO_PUSH(&sim->scope, reader->feature.parts, part);
}

static void read_geometry(struct reader *reader)
{
    const struct ho_libgdal *call = &reader->gdal->call;
    void *feature = reader->gdal->feature, *geometry = call->OGR_F_GetGeometryRef(feature);
    int first = 0;

    if (geometry && call->OGR_G_HasCurveGeometry(geometry, false))
        call->OGR_F_SetGeometryDirectly(
            feature, geometry = call->OGR_G_GetLinearGeometry(geometry, 0, NULL));
    reader->vertices.count = reader->feature.parts.count = 0;
    if (geometry)
        add_parts(reader, geometry, HO_LINE);
    HO_EACH (part, reader->feature.parts) {
        part->vertices = reader->vertices.at + first;
        first += part->count;
    }
}

static void add_text(struct reader *reader, const char *text)
{
    do
        HO_PUSH(&reader->gdal->sim->scope, reader->text, *text);
    while (*text++);
}

/* GDAL gives most of OpenStreetMap's tags as one text: "height"=>"12","roof:shape"=>"flat". */
static void add_tags(struct reader *reader, const char *tags)
{
    struct ho_scope *scope = &reader->gdal->sim->scope;
    int before = reader->text.count, quotes = 0;

    for (const char *c = tags; *c; c++)
        if (*c != '"' && quotes % 2)
            HO_PUSH(scope, reader->text, *c == '\\' && c[1] ? *++c : *c);
        else if (*c == '"' && quotes++ % 2)
            HO_PUSH(scope, reader->text, '\0');
    if (quotes % 4)
        reader->text.count = before;
}

static void read_attributes(struct reader *reader)
{
    const struct ho_libgdal *call = &reader->gdal->call;
    void *feature = reader->gdal->feature;

    reader->text.count = reader->feature.attributes.count = 0;
    for (int i = 0; i < call->OGR_F_GetFieldCount(feature); i++) {
        const char *name = call->OGR_Fld_GetNameRef(call->OGR_F_GetFieldDefnRef(feature, i));
        const char *value = call->OGR_F_IsFieldSetAndNotNull(feature, i)
                                ? call->OGR_F_GetFieldAsString(feature, i)
                                : "";

        if (!strcmp(name, "other_tags")) {
            add_tags(reader, value);
        } else if (*value) {
            add_text(reader, name);
            add_text(reader, value);
        }
    }
    for (size_t at = 0; at < (size_t)reader->text.count;) {
        const char *name = reader->text.at + at, *value = name + strlen(name) + 1;

        HO_PUSH(&reader->gdal->sim->scope, reader->feature.attributes,
                (struct ho_attribute){ name, value });
        at += strlen(name) + strlen(value) + 2;
    }
}

static void read_features(void *self)
{
    struct reader *reader = self;
    struct ho_gdal *gdal = reader->gdal;
    const struct ho_libgdal *call = &gdal->call;
    struct ho_map_feature *feature = &reader->feature;
    void *layer = NULL, *placed_layer = NULL;

    ho_gdal_open(gdal, HO_GDAL_OF_VECTOR);
    feature->driver = call->GDALGetDriverShortName(call->GDALGetDatasetDriver(gdal->dataset));
    if (reader->source.osm_layers && !strcmp(feature->driver, "OSM"))
        call->GDALDatasetExecuteSQL(
            gdal->dataset,
            ho_format(&gdal->sim->scope, "SET interest_layers = %s", reader->source.osm_layers),
            NULL, NULL);
    for (;;) {
        call->CPLErrorReset();
        gdal->feature = call->GDALDatasetGetNextFeature(gdal->dataset, &layer, NULL, NULL, NULL);
        if (call->CPLGetLastErrorType() >= HO_CE_Failure &&
            (!gdal->feature || !strstr(call->CPLGetLastErrorMsg(), "IllegalArgumentException")))
            ho_gdal_refuse(gdal, "it is malformed or cut short");
        if (!gdal->feature)
            return;
        if (layer != placed_layer && call->OGR_F_GetGeometryRef(gdal->feature))
            ho_gdal_set_crs(gdal, reader->source.crs,
                            call->OGR_L_GetSpatialRef(placed_layer = layer));
        feature->number++;
        feature->layer = call->OGR_L_GetName(layer);
        feature->in_metres = !gdal->to_degrees;
        read_geometry(reader);
        read_attributes(reader);
        reader->visit(reader->self, feature);
        call->OGR_F_Destroy(gdal->feature);
        gdal->feature = NULL;
    }
}

void ho_features_read(struct ho_sim *sim, struct ho_feature_source source,
                      void (*visit)(void *self, const struct ho_map_feature *feature), void *self)
{
    struct reader reader = { ho_gdal_load(sim, source.path), source, visit, self,
                             .feature.path = source.path };

    ho_gdal_do(reader.gdal, read_features, &reader);
    ho_gdal_close(reader.gdal);
}

static void convert_vertices(void *self)
{
    struct reader *reader = self;

    ho_gdal_set_crs(reader->gdal, reader->source.crs, NULL);
    HO_EACH (vertex, reader->vertices) {
        const char *fault = to_degrees(reader->gdal, vertex);

        if (fault)
            ho_gdal_refuse(reader->gdal, fault);
    }
}

void ho_vertices_to_degrees(struct ho_sim *sim, const char *path, const char *crs,
                            struct ho_vertex *vertices, int count)
{
    struct reader reader = { ho_gdal_load(sim, path),
                             { path, .crs = crs },
                             .vertices = { vertices, count } };

    ho_gdal_do(reader.gdal, convert_vertices, &reader);
    ho_gdal_close(reader.gdal);
}

struct ho_gdal *ho_crs_open(struct ho_sim *sim, const char *path, const char *crs)
{
    if (!crs || !strcasecmp(crs, "local"))
        return NULL;

    struct reader reader = { ho_gdal_load(sim, path), .source = { path, .crs = crs } };

    ho_gdal_do(reader.gdal, convert_vertices, &reader);
    return reader.gdal;
}

struct conversion {
    const struct ho_gdal *gdal;
    struct ho_vertex vertex;
    const char *fault;
};

static void convert_one(void *self)
{
    struct conversion *job = self;

    job->fault = to_degrees(job->gdal, &job->vertex);
}

const char *ho_crs_to_degrees(struct ho_gdal *crs, struct ho_vector *at)
{
    struct conversion job = { crs, .vertex = { at->y, at->x, 0 } };

    ho_gdal_do(crs, convert_one, &job);
    at->x = job.vertex.lon_deg;
    at->y = job.vertex.lat_deg;
    return job.fault;
}
