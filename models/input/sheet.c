#include "models/input/sheet.h"

#include "models/input/degrees.h"
#include "models/input/feature_table.h"
#include "models/input/gdal/features.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* What its name ends in: "m" for z_m. Times have quantities of their own for their units. */
static const char *base_of(const struct ho_column_rule *quantity)
{
    const char *last = strrchr(quantity->name, '_');

    return last && strcmp(last, "_ms") != 0 ? last + 1 : "";
}

static int find_with_unit(const struct ho_table *table, const char *stem, const char *base,
                          const struct ho_unit **unit)
{
    const char *last = strrchr(stem, '_');
    int size = last && !strcmp(last + 1, base) ? (int)(last - stem) : (int)strlen(stem);

    for (const struct ho_unit *u = ho_units; u->name; u++) {
        struct ho_phrase heading;

        if (strcmp(u->base, base) != 0)
            continue;
        snprintf(heading.text, sizeof heading.text, "%.*s %s", size, stem, u->name);
        if (ho_table_find(table, heading.text) != HO_NO_COLUMN) {
            *unit = u;
            return ho_table_find(table, heading.text);
        }
    }
    return HO_NO_COLUMN;
}

/* For a quantity that has no column by its plain headings. */
static int find_in_any_unit(const struct ho_columns *columns, const struct ho_table *table,
                            int quantity, const struct ho_unit **unit)
{
    const struct ho_column_rule *own = &columns->quantities[quantity];

    if (ho_columns_speak_of(columns, quantity))
        return HO_NO_COLUMN;

    int column = find_with_unit(table, own->name, base_of(own), unit);

    for (int i = 0; column == HO_NO_COLUMN && *ho_choice_name(own->usual, i).text; i++)
        column = find_with_unit(table, ho_choice_name(own->usual, i).text, base_of(own), unit);
    return column;
}

static bool is_header(const struct ho_table *table, const void *columns)
{
    const struct ho_unit *unit = NULL;
    bool has[HO_PLACE_QUANTITIES];

    for (int q = 0; q < HO_PLACE_QUANTITIES; q++)
        has[q] = ho_columns_have(columns, table, q) ||
                 find_in_any_unit(columns, table, q, &unit) != HO_NO_COLUMN;
    return (has[HO_X] && has[HO_Y]) || (has[HO_LAT] && has[HO_LON]) || has[HO_LAT_LON] ||
           has[HO_LON_LAT];
}

static bool has_word(const char *heading, const char *words)
{
    struct ho_phrase own = ho_words_of(heading);

    for (int i = 0; *ho_choice_name(words, i).text; i++)
        if (strstr(own.text, ho_choice_name(words, i).text))
            return true;
    return false;
}

static void choose_position(struct ho_sheet *s)
{
    bool metres = ho_sheet_has(s, HO_X) && ho_sheet_has(s, HO_Y),
         degrees = ho_sheet_has(s, HO_LAT) && ho_sheet_has(s, HO_LON);
    bool asked = (ho_sheet_has(s, HO_LAT_LON) && ho_columns_speak_of(&s->columns, HO_LAT_LON)) ||
                 (ho_sheet_has(s, HO_LON_LAT) && ho_columns_speak_of(&s->columns, HO_LON_LAT));

    s->in_one_field = asked || !(metres || degrees);
    if (!s->in_one_field && degrees && s->column[HO_LAT] == s->column[HO_LON]) {
        s->in_one_field = true;
        s->column[HO_LAT_LON] = s->column[HO_LAT];
    }
    if (!s->in_one_field)
        s->column[HO_LAT_LON] = s->column[HO_LON_LAT] = HO_NO_COLUMN;
    if (ho_columns_speak_of(&s->columns, HO_LAT_LON) && ho_sheet_has(s, HO_LAT_LON))
        s->column[HO_LON_LAT] = HO_NO_COLUMN;
    s->in_degrees =
        s->in_one_field || (degrees && !(metres && ho_columns_speak_of(&s->columns, HO_X)));
}

static bool is_length(const struct ho_sheet *s, int quantity)
{
    return ho_sheet_has(s, quantity) && !strcmp(base_of(&s->columns.quantities[quantity]), "m");
}

/* "Height unit" is for the columns with "height" in their heading, and "unit" for all that name
 * none. One that is like no other heading, as "coordinate unit", is for x and y. */
static void assign_unit_column(struct ho_sheet *s, int column)
{
    struct ho_phrase stem = ho_words_of(s->table->headings.at[column].text);
    char *word =
        strstr(stem.text, " unit") ? strstr(stem.text, " unit") : strstr(stem.text, " uom");

    if (!word || ho_sheet_reads(s, column))
        return;
    memmove(word, strchr(word + 1, ' '), strlen(strchr(word + 1, ' ')) + 1);

    bool bare = !stem.text[1], owned = false;
    bool upward = has_word(stem.text, " alt|height| elev| z ");

    for (int c = 0; c < s->table->headings.count; c++)
        owned |= c != column && has_word(s->table->headings.at[c].text, stem.text);
    for (int q = 0; s->columns.quantities[q].name; q++)
        if (ho_sheet_has(s, q) &&
            (bare    ? !s->unit[q] && s->unit_column[q] == HO_NO_COLUMN
             : owned ? has_word(ho_sheet_heading(s, q), stem.text)
                     : is_length(s, q) && !s->unit[q] && (q > HO_Y) == upward))
            s->unit_column[q] = column;
}

void ho_sheet_open(struct ho_sheet *s, struct ho_sim *sim, const char *path, const char *wrap)
{
    s->table = ho_names_features(path) ? ho_feature_table(sim, path, s->crs, s->prefers_lines)
                                       : ho_table_open(sim, path, is_header, &s->columns);
    for (int q = 0; q < HO_MOST_QUANTITIES; q++)
        s->column[q] = s->unit_column[q] = HO_NO_COLUMN;
    for (int q = 0; s->columns.quantities[q].name; q++) {
        s->column[q] = ho_columns_find(&s->columns, s->table, q);
        if (ho_sheet_has(s, q))
            s->unit[q] = ho_unit_of(ho_sheet_heading(s, q), base_of(&s->columns.quantities[q]));
        else
            s->column[q] = find_in_any_unit(&s->columns, s->table, q, &s->unit[q]);
    }
    if (!is_header(s->table, &s->columns))
        ho_table_refuse(s->table,
                        "no position was found; add %scolumns = { lat_deg = \"...\", lon_deg = "
                        "\"...\" }%s, or x_m and y_m, or lat_lon for both in one field, from %s",
                        wrap, *wrap ? " }" : "", ho_table_headings(s->table));
    choose_position(s);
    if (!s->in_degrees && !s->keeps_x_and_y)
        s->system = ho_crs_open(sim, path, s->crs);
    s->in_degrees |= s->system != NULL;
    if (s->table->of_features && ho_table_find(s->table, "third_coordinate") != HO_NO_COLUMN &&
        !ho_sheet_reads(s, ho_table_find(s->table, "third_coordinate")))
        ho_note(sim, ho_format(&sim->scope,
                               "%s: its third coordinates are not read, since they may count from "
                               "the sea; if they count "
                               "from the ground, add %scolumns = { z_m = \"third_coordinate\" }%s",
                               path, wrap, *wrap ? " }" : ""));
    for (int column = 0; column < s->table->headings.count; column++)
        assign_unit_column(s, column);
}

/* The unit that the row's cell in `column` gives the quantity, or else its heading's. */
static const struct ho_unit *unit_in(const struct ho_sheet *s, int quantity, int column)
{
    const char *text = ho_table_text(s->table, column),
               *base = base_of(&s->columns.quantities[quantity]);

    if (!text)
        return s->unit[quantity];

    const struct ho_unit *unit = ho_unit_of(text, base), *own = s->unit[quantity];
    /* A column called just "unit" may hold anything, such as a vehicle's name. */
    bool bare = !strncmp(s->table->headings.at[column].key, "units",
                         strlen(s->table->headings.at[column].key));
    bool known = is_length(s, quantity) || !strcmp(base, "dbm") || !strcmp(base, "w");

    if (bare && strpbrk(text, "0123456789/"))
        return own;
    if (unit ? own && (own->scale != unit->scale || own->offset != unit->offset) : known && !bare)
        ho_table_refuse(s->table, "the unit of %s is given as \"%.60s\", which %s",
                        ho_sheet_heading(s, quantity), text,
                        own ? "is not that of its heading" : "is not known for it");
    return unit ? unit : own;
}

bool ho_sheet_next(struct ho_sheet *s)
{
    bool more = ho_table_next(s->table), words = false;

    if (!more || s->has_rows)
        return more;
    s->has_rows = true;
    for (int q = 0; s->columns.quantities[q].name; q++) {
        const char *text = ho_table_text(s->table, s->column[q]);

        if (text && strpbrk(text, "0123456789"))
            return true;
        words |= text && ho_unit_of(text, base_of(&s->columns.quantities[q]));
    }
    for (int q = 0; s->columns.quantities[q].name; q++)
        s->unit[q] = unit_in(s, q, s->column[q]);
    return !words || ho_table_next(s->table);
}

const char *ho_sheet_heading(const struct ho_sheet *s, int quantity)
{
    return s->table->headings.at[s->column[quantity]].text;
}

bool ho_sheet_reads(const struct ho_sheet *s, int column)
{
    for (int q = 0; q < HO_MOST_QUANTITIES; q++)
        if (s->column[q] == column)
            return true;
    return false;
}

int ho_sheet_find_unread(const struct ho_sheet *s, const char *words, int from)
{
    for (int column = from; column < s->table->headings.count; column++) {
        const char *heading = s->table->headings.at[column].text;

        if (!ho_sheet_reads(s, column) && has_word(heading, words) &&
            !has_word(heading, "accuracy| acc | err|width| id | type |directional|capacity"))
            return column;
    }
    return HO_NO_COLUMN;
}

void ho_sheet_doubt(struct ho_sheet *s, const char *words, const char *advice)
{
    for (int column = -1; (column = ho_sheet_find_unread(s, words, column + 1)) != HO_NO_COLUMN;)
        HO_PUSH(&s->table->sim->scope, s->doubts, (struct ho_doubt){ column, advice });
}

void ho_sheet_check_doubts(const struct ho_sheet *s)
{
    HO_EACH (doubt, s->doubts) {
        const char *text = ho_table_text(s->table, doubt->column);

        if (text &&
            (isdigit((unsigned char)text[strspn(text, "+-.")]) || !isnan(ho_compass_deg(text))))
            ho_table_refuse(s->table, "%s is %.60s, %s", s->table->headings.at[doubt->column].text,
                            text, doubt->advice);
    }
}

double ho_sheet_number(const struct ho_sheet *s, int quantity)
{
    const struct ho_column_rule *own = &s->columns.quantities[quantity];

    return ho_measure(s->table, s->column[quantity], unit_in(s, quantity, s->unit_column[quantity]),
                      own->min, own->max);
}

static double coordinate_deg(const struct ho_sheet *s, int quantity)
{
    const char *text = ho_table_text(s->table, s->column[quantity]);
    double deg = text ? ho_degrees_read(text, quantity == HO_LAT ? "NS" : "EW") : NAN;

    return isnan(deg) ? ho_sheet_number(s, quantity) : deg;
}

/* What tools write for no position, though it is within the range of metres. */
static bool is_placeholder(const struct ho_sheet *s)
{
    static const double either[] = { -9999, -99999, -999999, -32768 },
                        both[] = { -999, 9999, 99999, 999999, 32767, 65535 };
    const char *x = ho_table_text(s->table, s->column[HO_X]),
               *y = ho_table_text(s->table, s->column[HO_Y]);
    double east = x ? strtod(x, NULL) : 0, north = y ? strtod(y, NULL) : 0;
    bool found = false;

    for (int i = 0; i < HO_COUNT(either); i++)
        found |= east == either[i] || north == either[i];
    for (int i = 0; i < HO_COUNT(both); i++)
        found |= east == both[i] && north == both[i];
    return found;
}

/* In a national grid, (0, 0) stands for no position. */
static struct ho_vector from_x_and_y(const struct ho_sheet *s)
{
    struct ho_vector at = { ho_sheet_number(s, HO_X), ho_sheet_number(s, HO_Y), 0 };

    if (!s->system || isnan(at.x + at.y))
        return at;
    if (at.x == 0 && at.y == 0)
        return (struct ho_vector){ NAN, NAN, 0 };

    const char *fault = ho_crs_to_degrees(s->system, &at);

    if (fault)
        ho_table_refuse(s->table, "%s", fault);
    return at;
}

struct ho_vector ho_sheet_position(const struct ho_sheet *s)
{
    struct ho_vector at = { NAN, NAN, 0 };

    if (!s->in_degrees || s->system)
        return is_placeholder(s) ? at : from_x_and_y(s);
    if (!s->in_one_field)
        return (struct ho_vector){ coordinate_deg(s, HO_LON), coordinate_deg(s, HO_LAT), 0 };

    int quantity = ho_sheet_has(s, HO_LON_LAT) ? HO_LON_LAT : HO_LAT_LON;
    const char *text = ho_table_text(s->table, s->column[quantity]),
               *heading = ho_sheet_heading(s, quantity);

    /* GeoJSON has the longitude first, and map libraries the latitude, both in square brackets. */
    if (text && *text == '[' && quantity == HO_LAT_LON &&
        !ho_columns_speak_of(&s->columns, quantity) && !has_word(heading, " lat"))
        ho_table_refuse(s->table,
                        "%s is %.60s, which may have its latitude or its longitude first; map "
                        "lat_lon or lon_lat to it in columns",
                        heading, text);
    if (text && !ho_degrees_read_pair(text, quantity == HO_LON_LAT, &at.y, &at.x))
        ho_table_refuse(s->table,
                        "%s must be a position such as \"50.1, 8.6\" or POINT (8.6 50.1), not "
                        "\"%.60s\"; `columns` can name others",
                        heading, text);
    return at;
}
