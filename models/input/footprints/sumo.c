/* SUMO's polygons: <poly type shape>, which may hold <param key value>. */
#include "models/geometry/geo.h"
#include "models/input/footprints/footprints.h"
#include "models/input/xml.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

struct reader {
    struct ho_footprints *footprints;
    struct ho_xml *xml;
    const char *projection; /* from <location>, with the offset that was added after it */
    struct ho_vertex offset;
    bool has_metres, has_geo;

    /* The polygon that is open. */
    bool is_typed, is_building;
    struct ho_map_feature feature;
    HO_LIST(struct ho_vertex) vertices;
};

/* "x,y" or "x,y,z". Returns what follows it. */
static const char *read_point(const struct ho_xml *xml, const char *text, struct ho_vertex *vertex)
{
    double numbers[3] = { NAN, NAN, 0 };
    char *end = NULL;

    for (int i = 0; i < 3 && (!i || *end == ','); i++) {
        const char *start = i ? end + 1 : text;

        numbers[i] = strtod(start, &end);
        numbers[i] = end == start ? NAN : numbers[i];
    }
    if (!isfinite(numbers[0] + numbers[1] + numbers[2]) || (*end && *end != ' '))
        ho_xml_refuse(xml, ho_format(&xml->sim->scope, "a point must be x,y or x,y,z, not \"%.*s\"",
                                     (int)fmin(60, (double)strcspn(text, " ")), text));
    *vertex = (struct ho_vertex){ numbers[1], numbers[0], NAN };
    return end + strspn(end, " ");
}

static void open_polygon(struct reader *reader)
{
    const char *shape = ho_xml_attribute(reader->xml, "shape", ""),
               *type = ho_xml_attribute(reader->xml, "type", "");

    reader->feature.number++;
    reader->is_typed = *type;
    reader->is_building = !strncasecmp(type, "building", 8);
    for (shape += strspn(shape, " "); *shape;) {
        struct ho_vertex vertex;

        shape = read_point(reader->xml, shape, &vertex);
        HO_PUSH(&reader->xml->sim->scope, reader->vertices, vertex);
    }
}

static void add_param(struct reader *reader)
{
    struct ho_scope *scope = &reader->xml->sim->scope;
    struct ho_attribute param = { ho_format(scope, "%s", ho_xml_attribute(reader->xml, "key", "")),
                                  ho_format(scope, "%s",
                                            ho_xml_attribute(reader->xml, "value", "")) };

    if (!strcmp(param.name, "building"))
        reader->is_building = strcmp(param.value, "no") != 0;
    HO_PUSH(scope, reader->feature.attributes, param);
}

/* Not every version of SUMO marks degrees. No building is under 0.1 m wide, or over 0.1 degrees. */
static void tell_units(struct reader *reader)
{
    const struct ho_vertex *first = reader->vertices.at;
    double span = 0;

    HO_EACH (vertex, reader->vertices)
        span =
            fmax(span, hypot(vertex->lat_deg - first->lat_deg, vertex->lon_deg - first->lon_deg));
    if (span >= 0.1)
        reader->has_metres = true;
    else if (span > 0 && span < 0.01 && fmax(fabs(first->lat_deg), fabs(first->lon_deg)) <= 180)
        reader->has_geo = true;
}

static void close_polygon(struct reader *reader)
{
    struct ho_scope *scope = &reader->xml->sim->scope;
    struct ho_map_feature *feature = &reader->feature;

    if (reader->vertices.count && (reader->is_building || !reader->is_typed)) {
        tell_units(reader);
        HO_PUSH(scope, feature->parts,
                (struct ho_map_part){ HO_OUTER_RING, reader->vertices.at, reader->vertices.count });
        ho_footprint_add(reader->footprints, feature,
                         reader->is_building ? HO_BY_TAG : HO_UNMARKED);
    }
    HO_EACH (param, feature->attributes) {
        ho_free(scope, (char *)param->name);
        ho_free(scope, (char *)param->value);
    }
    reader->vertices.count = feature->parts.count = feature->attributes.count = 0;
}

static void read_location(struct reader *reader)
{
    const char *projection = ho_xml_attribute(reader->xml, "projParameter", "!");

    read_point(reader->xml, ho_xml_attribute(reader->xml, "netOffset", "0,0"), &reader->offset);
    if (strstr(projection, "+proj="))
        reader->projection = ho_format(&reader->xml->sim->scope, "%s", projection);
}

/* SUMO's metres are kept, to line up with its vehicles, unless the scenario is in degrees. */
static void settle_units(const struct reader *reader)
{
    struct ho_footprints *f = reader->footprints;
    const char *crs = f->crs ? f->crs : ho_geo_proj_string(f->sim) ? reader->projection : NULL;

    if (reader->has_geo && reader->has_metres)
        ho_raise(&f->sim->scope, HO_BAD_INPUT,
                 "%s: some buildings are in degrees and some in metres; part them into two files",
                 f->path);
    f->in_degrees = reader->has_geo;
    if (f->in_degrees || !crs || !strcasecmp(crs, "local"))
        return;
    HO_EACH (vertex, f->vertices) {
        vertex->lat_deg -= reader->offset.lat_deg;
        vertex->lon_deg -= reader->offset.lon_deg;
    }
    ho_vertices_to_degrees(f->sim, f->path, crs, f->vertices.at, f->vertices.count);
    f->in_degrees = true;
}

bool ho_footprints_read_sumo(struct ho_footprints *footprints)
{
    struct ho_xml *xml = ho_xml_open(footprints->sim, footprints->path, NULL);
    struct reader reader = { .footprints = footprints, .xml = xml };

    while (ho_xml_next(xml)) {
        if (xml->closing)
            continue;
        if (ho_xml_is(xml->node, "osm") || ho_xml_is(xml->node, "kml"))
            return false;
        if (ho_xml_is(xml->node, "poly")) {
            close_polygon(&reader);
            open_polygon(&reader);
        } else if (ho_xml_is(xml->node, "param") && ho_xml_is(xml->node->parent, "poly")) {
            add_param(&reader);
        } else if (ho_xml_is(xml->node, "location")) {
            read_location(&reader);
        }
    }
    close_polygon(&reader);
    if (!footprints->all.count)
        ho_raise(&footprints->sim->scope, HO_BAD_INPUT,
                 "%s: it has no <poly> of type \"building\", as SUMO's polyconvert writes them",
                 footprints->path);
    settle_units(&reader);
    return true;
}
