#include "models/input/feature_table.h"

#include "models/input/gdal/features.h"
#include "models/input/name_table.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { MOST_ATTRIBUTES = 1000, MAX_BYTES = 1 << 30 };

struct text {
    HO_LIST(char) bytes;
};

/* The rows of the points, or of the lines. */
struct rows {
    struct text text;
    struct ho_name_table headings; /* of the columns after the position */
    int features;
};

struct reader {
    struct ho_sim *sim;
    bool prefers_lines, in_metres;
    int features;
    struct rows rows[HO_LINE + 1];
    const char *cells[MOST_ATTRIBUTES];
};

bool ho_names_features(const char *path)
{
    const char *dot = strrchr(path, '.');

    for (int i = 0; dot && *ho_choice_name(HO_FEATURE_ENDINGS, i).text; i++)
        if (!strcasecmp(dot + 1, ho_choice_name(HO_FEATURE_ENDINGS, i).text))
            return true;
    return false;
}

static void put(struct reader *r, struct text *to, const char *text)
{
    for (; *text; text++)
        HO_PUSH(&r->sim->scope, to->bytes, *text);
}

static void put_cell(struct reader *r, struct text *to, const char *text)
{
    put(r, to, ",\"");
    for (; text && *text; text++)
        put(r, to, *text == '"' ? "\"\"" : (char[]){ *text, 0 });
    put(r, to, "\"");
}

static void set(struct reader *r, struct rows *rows, const struct ho_map_feature *feature,
                const char *heading, const char *value)
{
    /* The geometry gives the position. */
    if (ho_choice_find("feature|lat_deg|lon_deg|x_m|y_m", heading) >= 0)
        return;

    int column =
        ho_name_table_enrol(&r->sim->scope, &rows->headings, (struct ho_tagged_name){ heading, 0 });

    if (column == MOST_ATTRIBUTES)
        ho_feature_refuse(r->sim, feature, "more than the limit of 1,000 attributes");
    r->cells[column] = value;
}

/* Its numbers have no decimal mark, since attributes that were typed as text may have either. */
static void add_row(struct reader *r, struct rows *rows, const struct ho_map_feature *feature,
                    const struct ho_vertex *vertex)
{
    const char *mode = ho_feature_attribute(feature, "altitudeMode");
    bool from_ground = mode && !strcmp(mode, "relativeToGround");
    struct ho_phrase start, height;

    memset(r->cells, 0, sizeof r->cells);
    set(r, rows, feature, "layer", feature->layer);
    if (fabs(vertex->z_m) > 0) {
        snprintf(height.text, sizeof height.text, "%.0fe-3", vertex->z_m * 1e3);
        set(r, rows, feature, from_ground ? "agl" : "third_coordinate", height.text);
    }
    HO_EACH (attribute, feature->attributes)
        set(r, rows, feature, attribute->name, attribute->value);
    snprintf(start.text, sizeof start.text, "%d,%.0fe-12,%.0fe-12", feature->number,
             vertex->lon_deg * 1e12, vertex->lat_deg * 1e12);
    put(r, &rows->text, start.text);
    for (int column = 0; column < rows->headings.labels.count; column++)
        put_cell(r, &rows->text, r->cells[column]);
    put(r, &rows->text, "\n");
    if (rows->text.bytes.count > MAX_BYTES / 2)
        ho_feature_refuse(r->sim, feature, "as a table, the file is past the limit of 512 MiB");
}

static void visit(void *self, const struct ho_map_feature *feature)
{
    struct reader *r = self;

    r->features++;
    r->in_metres |= feature->parts.count && feature->in_metres;
    for (enum ho_shape shape = HO_POINT; shape <= (r->prefers_lines ? HO_LINE : HO_POINT);
         shape++) {
        int before = r->rows[shape].text.bytes.count;

        HO_EACH (part, feature->parts)
            for (int i = 0; part->shape == shape && i < part->count; i++)
                add_row(r, &r->rows[shape], feature, &part->vertices[i]);
        r->rows[shape].features += r->rows[shape].text.bytes.count > before;
    }
}

struct ho_table *ho_feature_table(struct ho_sim *sim, const char *path, const char *crs,
                                  bool prefers_lines)
{
    struct reader r = { .sim = sim, .prefers_lines = prefers_lines };
    struct text all = { 0 };

    ho_features_read(sim, (struct ho_feature_source){ path, .crs = crs }, visit, &r);

    bool of_lines = r.rows[HO_LINE].features;
    struct rows *rows = &r.rows[of_lines ? HO_LINE : HO_POINT];

    if (!rows->features)
        ho_raise(&sim->scope, HO_BAD_INPUT, "%s: none of its %d features is a point%s", path,
                 r.features, prefers_lines ? " or a line" : "");
    if (rows->features < r.features)
        ho_note(sim,
                ho_format(&sim->scope, "%s: skipped %d of %d features, which are not %s", path,
                          r.features - rows->features, r.features, of_lines ? "lines" : "points"));
    put(&r, &all, r.in_metres ? "feature,x_m,y_m" : "feature,lon_deg,lat_deg");
    HO_EACH (heading, rows->headings.labels)
        put_cell(&r, &all, heading->name);
    put(&r, &all, "\n");
    HO_PUSH(&sim->scope, rows->text.bytes, '\0');
    put(&r, &all, rows->text.bytes.at);
    HO_PUSH(&sim->scope, all.bytes, '\0');
    ho_free(&sim->scope, r.rows[HO_POINT].text.bytes.at);
    ho_free(&sim->scope, r.rows[HO_LINE].text.bytes.at);

    struct ho_table *table = ho_table_of_features(sim, path, all.bytes.at);

    table->of_lines = of_lines;
    return table;
}
