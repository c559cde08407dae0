#include "models/cell.h"
#include "models/input/columns.h"
#include "models/input/filter.h"
#include "models/input/geo.h"

#include <stdlib.h>

/* clang-format off */
#define PARAMS(X) \
    X(PATH, path, required, "A CSV file with a header row") \
    X(MAP, columns, unset, "Headings that are not the usual ones, as in `{ power_w = \"TX_PWR\" }`; \"\" leaves a column unread") \
    X(MAP, where, unset, "Keeps only the rows with these values, as in `{ mcc = 262, net = { 1, 2 } }`") \
    X(NUMBER, lat_deg, unset, -90, 90, "The latitude of the centre for `radius_km`") \
    X(NUMBER, lon_deg, unset, -180, 360, "Its longitude") \
    X(NUMBER, radius_km, unset, 0, 1000, "Keeps only the rows within this distance of that centre") \
    X(MAP, carriers, unset, "The carrier for each value of the frequency column, as in `{ [1882.5] = pcs }`") \
    X(CHOICE, repeats, refuse, "refuse|skip|keep", "What to do with a row that has the place, azimuth, carrier and channel of an earlier one") \
    X(NUMBER, power_dbm, unset, -100, 100, "Transmit power where the file gives none in a stated unit; unset, a cell's default") \
    X(BASE, cell, unset, cell, "For what the file lacks; `x_m` and `y_m` are added to its positions")
/* clang-format on */
HO_PARAMS(PARAMS);

enum { REFUSE, SKIP, KEEP };

/* clang-format off */
enum quantity {
    X, Y, LAT, LON, Z, AZIMUTH, DOWNTILT, UPTILT, ABS_DOWNTILT, POWER_DBM, POWER_W, FREQ, CHANNEL,
    CIO, NAME, QUANTITIES
};
enum { ALONE, PLACE, TILT, POWER };

static const struct ho_quantity quantities[QUANTITIES + 1] = {
    [X]            = { "x_m", "east_m|easting", PLACE, -HO_MAX_M, HO_MAX_M },
    [Y]            = { "y_m", "north_m|northing", PLACE, -HO_MAX_M, HO_MAX_M },
    [LAT]          = { "lat_deg", "latitude|lat|latitude_deg", ALONE, -360, 360 },
    [LON]          = { "lon_deg", "longitude|lon|lng|long|longitude_deg", ALONE, -360, 360 },
    [Z]            = { "z_m", "tx_ant_ht|antenna_height_m|antenna_height|height_m|height", ALONE, 0, 1e5 },
    [AZIMUTH]      = { "azimuth_deg", "azimuth|azim|azi|az|tx_ant_azim|bearing_deg|bearing", ALONE, -360, 360 },
    [DOWNTILT]     = { "downtilt_deg", "downtilt", TILT, -90, 90 },
    [UPTILT]       = { "uptilt_deg", "uptilt", TILT, -90, 90 },
    [ABS_DOWNTILT] = { "abs_downtilt_deg", "", TILT, -90, 90 },
    [POWER_DBM]    = { "power_dbm", "tx_power_dbm|tx_pwr_dbm", POWER, -100, 100 },
    [POWER_W]      = { "power_w", "tx_power_w|tx_pwr_w|power_watts", POWER, 1e-13, 1e7 },
    [FREQ]         = { "freq_mhz", "frequency_mhz|transmit_freq|frequency|freq" },
    [CHANNEL]      = { "channel", "", ALONE, 0, 1e6 },
    [CIO]          = { "cio_db", "cio", ALONE, -100, 100 },
    [NAME]         = { "name", "cell_name|cell_id|cell|site_name|site|location" },
};
/* clang-format on */

struct row {
    struct ho_cell *cell;
    int line;
    int repeated_line; /* of the first row that it would jam, or 0 */
};

struct sheet {
    struct ho_sim *sim;
    const params *p;
    struct ho_columns columns;
    struct ho_table *table;
    int column[QUANTITIES];
    int gaps[QUANTITIES]; /* rows with no value in it */
    bool in_degrees;
    int outside, inside_if_swapped; /* rows that `radius_km` left out */
    const char *first_freq, *other_freq;
    HO_LIST(struct row) rows;
};

#define NOTE(sheet, format, ...) \
    ho_note((sheet)->sim,        \
            ho_format(&(sheet)->sim->scope, "%s: " format, (sheet)->p->path, __VA_ARGS__))

static bool has(const struct sheet *s, enum quantity quantity)
{
    return s->column[quantity] != HO_NO_COLUMN;
}

static bool is_header(const struct ho_table *table, const void *columns)
{
    return (ho_columns_have(columns, table, X) && ho_columns_have(columns, table, Y)) ||
           (ho_columns_have(columns, table, LAT) && ho_columns_have(columns, table, LON));
}

/* What the command line sets applies to every cell, so it wins over the file. */
static bool overridden(const struct sheet *s, enum quantity quantity)
{
    int group = quantities[quantity].group;
    const char *name = quantities[group == TILT    ? DOWNTILT
                                  : group == POWER ? POWER_DBM
                                                   : quantity]
                           .name;

    return group != PLACE &&
           (ho_override_find(s->sim, ho_format(&s->sim->scope, "cell.%s", name)) ||
            ho_override_find(s->sim, ho_format(&s->sim->scope, "layout.file.%s", name)));
}

/* A heading with one of `parts` in it, if nothing has settled where the quantity comes from. */
static const char *lookalike(const struct sheet *s, enum quantity quantity, const char *parts)
{
    if (has(s, quantity) || ho_columns_speak_of(&s->columns, quantity) || overridden(s, quantity))
        return NULL;
    for (int i = 0; *ho_choice_name(parts, i).text; i++) {
        int column = ho_table_find_part(s->table, ho_choice_name(parts, i).text);

        if (column != HO_NO_COLUMN)
            return s->table->headings.at[column].text;
    }
    return NULL;
}

static void question_unread_columns(const struct sheet *s)
{
    const char *power = has(s, POWER_W) ? NULL : lookalike(s, POWER_DBM, "pwr|power|eirp");
    const char *tilt = has(s, UPTILT) || has(s, ABS_DOWNTILT)
                           ? NULL
                           : lookalike(s, DOWNTILT, "tilt|elev_angle|elevation_angle");
    const char *height = lookalike(s, Z, "height"),
               *azimuth = lookalike(s, AZIMUTH, "azim|direction|orientation");
    const char *freq = lookalike(s, FREQ, "freq|arfcn");

    if (power && isnan(s->p->power_dbm))
        ho_table_refuse(s->table,
                        "%s has no unit that is known; add columns = { power_w = \"%s\" } for "
                        "watts or columns = { power_dbm = \"%s\" } for dBm, or give every cell one "
                        "power, as in power_dbm = 46",
                        power, power, power);
    if (power)
        NOTE(s, "%s is not read, since it has no unit; power_dbm is used", power);
    if (tilt)
        NOTE(s,
             "%s is not read, since its sign may mean up or down; to read it add downtilt_deg = "
             "\"%s\" to columns (uptilt_deg if positive is up, abs_downtilt_deg if both signs are "
             "down)",
             tilt, tilt);
    if (height)
        NOTE(s, "%s is not read; if it is the antenna's, in metres, add z_m = \"%s\" to columns",
             height, height);
    if (azimuth)
        NOTE(s, "%s is not read; to read it add azimuth_deg = \"%s\" to columns", azimuth, azimuth);
    if (freq)
        NOTE(s,
             "%s is not read, so all rows are on one carrier; to part them add freq_mhz = \"%s\" "
             "to columns, and give `carriers` for its values",
             freq, freq);
}

static void find_columns(struct sheet *s)
{
    for (int q = 0; q < QUANTITIES; q++)
        s->column[q] = overridden(s, q) ? HO_NO_COLUMN : ho_columns_find(&s->columns, s->table, q);
    s->in_degrees = has(s, LAT) && has(s, LON) &&
                    !(has(s, X) && has(s, Y) && ho_columns_speak_of(&s->columns, X));
    if (!is_header(s->table, &s->columns))
        ho_table_refuse(s->table,
                        "no position was found; add columns = { lat_deg = \"...\", lon_deg = "
                        "\"...\" } or columns = { x_m = \"...\", y_m = \"...\" }, from %s",
                        ho_table_headings(s->table));
    if (s->p->carriers.count && !has(s, FREQ))
        ho_table_refuse(s->table, "carriers needs columns = { freq_mhz = \"...\" }, from %s",
                        ho_table_headings(s->table));
    if (!isnan(s->p->radius_km) && !s->in_degrees)
        ho_table_refuse(s->table, "radius_km needs latitude and longitude, but this is in metres");
    question_unread_columns(s);
}

static double number(struct sheet *s, enum quantity q, double otherwise)
{
    double value = ho_table_number(s->table, s->column[q], quantities[q].min, quantities[q].max);

    s->gaps[q] += has(s, q) && isnan(value);
    return isnan(value) ? otherwise : value;
}

static bool is_in_area(struct sheet *s)
{
    const params *p = s->p;

    if (isnan(p->radius_km))
        return true;

    double north_deg = number(s, LAT, NAN), east_deg = number(s, LON, NAN);

    /* A row with no position passes, to be refused. */
    if (!(ho_geo_distance_km(p->lat_deg, p->lon_deg, north_deg, east_deg) > p->radius_km))
        return true;
    s->outside++;
    s->inside_if_swapped +=
        ho_geo_distance_km(p->lat_deg, p->lon_deg, east_deg, north_deg) <= p->radius_km;
    return false;
}

static struct ho_vector position(struct sheet *s)
{
    struct ho_vector at = { .x = number(s, s->in_degrees ? LON : X, NAN) };

    at.y = number(s, s->in_degrees ? LAT : Y, NAN);
    if (isnan(at.x) || isnan(at.y))
        ho_table_refuse(s->table, "the row has no position");

    const char *fault = s->in_degrees ? ho_geo_project(s->sim, at.y, at.x, &at) : NULL;

    if (fault)
        ho_table_refuse(s->table, "%s (`where` or `radius_km` can leave rows out)", fault);
    return at;
}

/* NULL if it is left to the cell. */
static struct ho_carrier *carrier(struct sheet *s)
{
    const char *freq = ho_table_text(s->table, s->column[FREQ]);

    if (freq && s->p->carriers.count) {
        const char *heading = s->table->headings.at[s->column[FREQ]].text;

        HO_EACH (pair, s->p->carriers)
            if (ho_table_equals(s->table, s->column[FREQ], pair->key))
                return (struct ho_carrier *)pair->object;
        ho_table_refuse(s->table,
                        "%s is %s, which is not in carriers; add it there, or leave such rows out "
                        "with where = { [\"%s\"] = { the values to keep } }",
                        heading, freq, heading);
    }
    s->gaps[FREQ] += !freq && s->p->carriers.count;
    if (freq && !s->first_freq)
        s->first_freq = ho_format(&s->sim->scope, "%s", freq);
    if (freq && !s->other_freq &&
        !ho_table_equals(s->table, s->column[FREQ], (struct ho_value){ s->first_freq, NAN }))
        s->other_freq = ho_format(&s->sim->scope, "%s", freq);
    if (!s->p->cell->carrier && s->sim->world->carriers.count == 1)
        return s->sim->world->carriers.at[0];
    return s->p->cell->carrier;
}

static void read_row(struct sheet *s)
{
    struct ho_cell *cell = ho_object_copy(s->sim, s->p->cell);
    struct ho_vector at_m = position(s);
    const char *name = ho_table_text(s->table, s->column[NAME]);
    double channel = number(s, CHANNEL, cell->channel), power_w = number(s, POWER_W, NAN);
    double either_deg = number(s, ABS_DOWNTILT, NAN);

    if (s->rows.count == HO_MAX_CELLS)
        ho_table_refuse(s->table, "more than the limit of %d cells; keep fewer with `where`",
                        HO_MAX_CELLS);
    if (channel != floor(channel))
        ho_table_refuse(s->table, "the channel must be a whole number, not %g", channel);
    if (!isnan(power_w))
        cell->power_dbm = 30 + 10 * log10(power_w);
    if (!isnan(either_deg))
        cell->downtilt_deg = fabs(either_deg);
    cell->x_m += at_m.x;
    cell->y_m += at_m.y;
    cell->z_m = number(s, Z, cell->z_m);
    cell->azimuth_deg = number(s, AZIMUTH, cell->azimuth_deg);
    cell->azimuth_deg = fmod(cell->azimuth_deg + (cell->azimuth_deg < 0 ? 360 : 0), 360);
    cell->downtilt_deg = number(s, DOWNTILT, -number(s, UPTILT, -cell->downtilt_deg));
    cell->power_dbm = number(s, POWER_DBM, cell->power_dbm);
    cell->cio_db = number(s, CIO, cell->cio_db);
    cell->channel = (int)channel;
    cell->carrier = carrier(s);
    cell->name = name ? ho_format(&s->sim->scope, "%s", name) : cell->name;
    HO_PUSH(&s->sim->scope, s->rows, (struct row){ cell, s->table->line, 0 });
}

/* 0 if they would jam each other. */
static int compare_cells(const struct ho_cell *a, const struct ho_cell *b)
{
    const double differences[] = {
        a->x_m - b->x_m,
        a->y_m - b->y_m,
        fmax(a->azimuth_deg, -1) - fmax(b->azimuth_deg, -1), /* -1 for none */
        (a->carrier ? a->carrier->object.id : 0) - (b->carrier ? b->carrier->object.id : 0),
        a->channel - b->channel,
    };

    for (int i = 0; i < HO_COUNT(differences); i++)
        if (differences[i] != 0)
            return differences[i] < 0 ? -1 : 1;
    return 0;
}

static int by_line(const void *left, const void *right)
{
    return ((const struct row *)left)->line - ((const struct row *)right)->line;
}

static int by_cell(const void *left, const void *right)
{
    int order = compare_cells(((const struct row *)left)->cell, ((const struct row *)right)->cell);

    return order ? order : by_line(left, right);
}

static void mark_repeats(struct row *rows, int count)
{
    qsort(rows, (size_t)count, sizeof *rows, by_cell);
    for (int i = 1, first = 0; i < count; i++)
        if (compare_cells(rows[first].cell, rows[i].cell))
            first = i;
        else
            rows[i].repeated_line = rows[first].line;
    qsort(rows, (size_t)count, sizeof *rows, by_line);
}

static void add_cells(struct sheet *s)
{
    int skipped = 0;

    if (s->p->repeats != KEEP)
        mark_repeats(s->rows.at, s->rows.count);
    HO_EACH (row, s->rows) {
        s->table->line = row->line;
        if (row->repeated_line && s->p->repeats == REFUSE)
            ho_table_refuse(s->table,
                            "this row and line %d have the same place, azimuth and carrier, so "
                            "they would jam each other; add repeats = \"skip\" to keep the first, "
                            "or part them with `where` or `carriers`",
                            row->repeated_line);
        if (row->repeated_line)
            skipped++;
        else
            ho_object_add(s->sim, row->cell);
    }
    if (skipped)
        NOTE(s, "skipped %d of %d rows, which repeat a place, azimuth and carrier", skipped,
             s->rows.count);
}

static void note_what_was_assumed(const struct sheet *s)
{
    for (int q = 0; q < QUANTITIES; q++)
        if (s->gaps[q])
            NOTE(s, "%s is missing in %d of %d rows, which take the layout's own",
                 s->table->headings.at[s->column[q]].text, s->gaps[q], s->rows.count);
    if (s->outside)
        NOTE(s, "left out %d of %d rows, beyond radius_km", s->outside, s->outside + s->rows.count);
    if (s->other_freq)
        NOTE(s, "rows at %s and %s are all on one carrier; `carriers` can part them", s->first_freq,
             s->other_freq);
}

static void make(struct ho_sim *sim, void *self)
{
    const params *p = self;
    struct sheet s = { .sim = sim, .p = p, .columns = { quantities, &p->columns } };
    bool any = false;

    ho_columns_check(sim, p, &s.columns);
    if (!isnan(p->lat_deg) != !isnan(p->radius_km) || !isnan(p->lon_deg) != !isnan(p->radius_km))
        ho_refuse(sim, p, "give lat_deg, lon_deg and radius_km together");
    HO_EACH (pair, p->carriers)
        if (!pair->object || pair->object->module != &ho_carrier_module)
            ho_refuse(sim, p, "write carriers = { [frequency] = a carrier, ... }");
    if (!isnan(p->power_dbm) && !ho_override_find(sim, "cell.power_dbm"))
        p->cell->power_dbm = p->power_dbm;
    s.table = ho_table_open(sim, p->path, is_header, &s.columns);
    find_columns(&s);

    struct ho_filter filter = ho_filter(s.table, p, &p->where);

    for (; ho_table_next(s.table); any = true)
        if (ho_filter_passes(&filter) && is_in_area(&s))
            read_row(&s);
    if (!s.rows.count && s.outside)
        ho_refuse(sim, p, "%s has no row within %g km of latitude %.9g, longitude %.9g%s", p->path,
                  p->radius_km, p->lat_deg, p->lon_deg,
                  s.inside_if_swapped ? "; are latitude and longitude swapped?" : "");
    if (!s.rows.count)
        ho_refuse(sim, p, "%s has no row %s", p->path,
                  any ? "that meets `where`" : "under its header");
    add_cells(&s);
    ho_geo_declare(sim, p->path, s.in_degrees);
    note_what_was_assumed(&s);
}

HO_MODULE(ho_module, layout_file) = {
    HO_NAMED("layout", "file"),
    .doc = "A cell for each row of a CSV site list, in latitude and longitude or in metres.",
    .role = HO_ENTITY,
    .make = make,
};
