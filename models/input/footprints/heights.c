/* Heights and storeys, as people type them. */
#include "models/input/footprints/footprints.h"
#include "models/input/units.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A shapefile cuts names to ten letters. */
static const char *const height_names[] = { "height",          "height_m",        "height_ft",
                                            "building:height", "building_height", "building_h",
                                            "measuredHeight",  "est_height",      "render_height" };
static const char *const storey_names[] = { "building:levels", "building_levels", "building_l",
                                            "levels",          "storeys",         "stories",
                                            "floors",          "num_floors" };

enum { MOST_STOREYS = 200 };

/* A leading number, with a point or a comma. `rest` gets what follows it, up to any second value
 * of a list. NaN if there is none, or if the comma could be one of thousands. */
static double read_number(const char *text, struct ho_phrase *rest)
{
    struct ho_phrase copy;
    char *end = NULL;

    text += strspn(text, " ~");
    snprintf(copy.text, sizeof copy.text, "%.*s", (int)strcspn(text, ";"), text);

    char *comma = strchr(copy.text, ',');

    if (comma && strspn(comma + 1, "0123456789") != 3)
        *comma = '.';

    double number = strtod(copy.text, &end);

    snprintf(rest->text, sizeof rest->text, "%s", end + strspn(end, " "));
    return end == copy.text ? NAN : number;
}

/* 12, 12.5 m, 12,5, 40 ft or 40'6". A plain number is in the unit that `name` gives, or metres. */
static double read_height_m(const char *name, const char *text)
{
    struct ho_phrase rest;
    double number = read_number(text, &rest);

    if (*rest.text == '\'')
        return (number + strtod(rest.text + 1, NULL) / 12) * 0.3048;

    const struct ho_unit *unit = ho_unit_of(*rest.text ? rest.text : name, "m");

    if (*rest.text && (!unit || !isalpha((unsigned char)*rest.text)))
        return NAN;
    return unit ? number * unit->scale : number;
}

/* KML gives a roof's height as that of its corners. */
static double drawn_height_m(const struct ho_map_feature *feature)
{
    const char *mode = ho_feature_attribute(feature, "altitudeMode");
    double height_m = NAN;

    if (mode && !strcmp(mode, "relativeToGround"))
        HO_EACH (part, feature->parts)
            for (int i = 0; i < part->count; i++)
                height_m = fmax(height_m, part->vertices[i].z_m);
    return height_m > 0 && height_m <= HO_MAX_BUILDING_M ? height_m : NAN;
}

/* Files write 0 or -1 for what they do not know. */
void ho_footprint_measure(struct ho_footprint *footprint, const struct ho_map_feature *feature,
                          const char *height_attribute, const char *height_unit)
{
    const char *const *names = height_attribute ? &height_attribute : height_names;
    int name_count = height_attribute ? 1 : HO_COUNT(height_names);

    footprint->height_m = footprint->storeys = NAN;
    for (int i = 0; i < name_count && isnan(footprint->height_m); i++) {
        const char *text = ho_feature_attribute(feature, names[i]);
        double height_m = text ? read_height_m(height_unit ? height_unit : names[i], text) : 0;

        if (!(height_m <= HO_MAX_BUILDING_M))
            footprint->has_bad_height = true;
        else if (height_m > 0)
            footprint->height_m = height_m;
    }
    if (isnan(footprint->height_m))
        footprint->height_m = drawn_height_m(feature);
    for (int i = 0; i < HO_COUNT(storey_names) && isnan(footprint->storeys); i++) {
        const char *text = ho_feature_attribute(feature, storey_names[i]);
        struct ho_phrase rest;
        double storeys = text ? read_number(text, &rest) : 0;

        if (storeys > 0 && storeys <= MOST_STOREYS)
            footprint->storeys = storeys;
    }
}
