/* Movement in a table: a row for each mover and time. */
#include "models/input/calendar.h"
#include "models/input/columns.h"
#include "models/input/filter.h"
#include "models/input/movement.h"

#include <stdio.h>
#include <string.h>

/* clang-format off */
#define PARAMS(X) \
    X(MAP, columns, unset, "Headings that are not the usual ones, as in `{ t_s = \"time\" }`; \"\" leaves a column unread") \
    X(MAP, where, unset, "Keeps only the rows with these values")

enum quantity { SECONDS, MILLISECONDS, DATE, X, Y, LAT, LON, Z, NAME, QUANTITIES };
enum { ALONE, TIME, PLACE };

static const struct ho_quantity quantities[QUANTITIES + 1] = {
    [SECONDS]      = { "t_s", "time_s|timestamp_s|seconds|time_sec|timestep_time", TIME, 0, 1e10 },
    [MILLISECONDS] = { "t_ms", "time_ms|timestamp_ms", TIME, 0, 1e13 },
    [DATE]         = { "date_time", "timestamp|time|t|utc|date", TIME },
    [X]            = { "x_m", "east_m|easting|x|vehicle_x", PLACE, -HO_MAX_M, HO_MAX_M },
    [Y]            = { "y_m", "north_m|northing|y|vehicle_y", PLACE, -HO_MAX_M, HO_MAX_M },
    [LAT]          = { "lat_deg", "latitude|lat|latitude_deg", ALONE, -360, 360 },
    [LON]          = { "lon_deg", "longitude|lon|lng|long|longitude_deg", ALONE, -360, 360 },
    [Z]            = { "z_m", "height_m|height|z", ALONE, 0, 1e5 },
    [NAME]         = { "name", "ue|ue_id|vehicle_id|vehicle|node_id|node|track_id|device_id|device|id" },
};
/* clang-format on */
HO_PARAMS(PARAMS);

struct sheet {
    struct ho_movement_log *log;
    struct ho_table *table;
    int column[QUANTITIES];
    int day_column; /* for times that are only a clock's */
    struct ho_calendar calendar;
    enum quantity east, north;
    int rows, skipped;
};

static bool has(const struct sheet *s, enum quantity quantity)
{
    return s->column[quantity] != HO_NO_COLUMN;
}

static bool is_header(const struct ho_table *table, const void *columns)
{
    return (ho_columns_have(columns, table, X) && ho_columns_have(columns, table, Y)) ||
           (ho_columns_have(columns, table, LAT) && ho_columns_have(columns, table, LON));
}

static void find_columns(struct sheet *s, const struct ho_columns *columns)
{
    for (int q = 0; q < QUANTITIES; q++)
        s->column[q] = ho_columns_find(columns, s->table, q);
    if (!is_header(s->table, columns))
        ho_table_refuse(s->table,
                        "no position was found; add format = movement.csv { columns = { lat_deg = "
                        "\"...\", lon_deg = \"...\" } }, or x_m and y_m, from %s",
                        ho_table_headings(s->table));
    if (!has(s, SECONDS) && !has(s, MILLISECONDS) && !has(s, DATE) && isnan(s->log->speed_mps))
        ho_table_refuse(s->table,
                        "no time was found; add a speed_mps, or format = movement.csv { columns = "
                        "{ t_s = \"...\" } }, from %s",
                        ho_table_headings(s->table));

    bool in_degrees =
        has(s, LAT) && has(s, LON) && !(has(s, X) && has(s, Y) && ho_columns_speak_of(columns, X));
    int altitude = ho_table_find_part(s->table, "alt");

    s->day_column = ho_table_find(s->table, "date");
    s->east = in_degrees ? LON : X;
    s->north = in_degrees ? LAT : Y;
    if (in_degrees)
        s->log->coordinates = HO_DEGREES;
    if (altitude != HO_NO_COLUMN && !has(s, Z) && !ho_columns_speak_of(columns, Z))
        ho_note(
            s->log->sim,
            ho_format(
                &s->log->sim->scope,
                "%s: %s is not read; if it is metres above the ground, map z_m to it in columns",
                s->log->path, s->table->headings.at[altitude].text));
}

static double number(const struct sheet *s, enum quantity q)
{
    return ho_table_number(s->table, s->column[q], quantities[q].min, quantities[q].max);
}

/* NaN if the row has none. */
static double time_s(struct sheet *s)
{
    if (has(s, SECONDS) || has(s, MILLISECONDS)) {
        double t_s = has(s, SECONDS) ? number(s, SECONDS) : number(s, MILLISECONDS) / 1e3;

        s->log->dated |= !s->log->movers.count && t_s > HO_MAX_S; /* Unix time */
        return t_s;
    }

    const char *text = ho_table_text(s->table, s->column[DATE]);
    const char *heading = s->table->headings.at[s->column[DATE]].text;

    if (!text)
        return NAN;
    if (!text[strspn(text, "0123456789.,")])
        ho_table_refuse(s->table,
                        "%s is %.60s, with no unit; call the column t_s or t_ms, or add format = "
                        "movement.csv { columns = { t_s = \"%s\" } }",
                        heading, text, heading);
    s->log->dated = true;

    struct ho_phrase stamp;
    const char *day = ho_table_text(s->table, s->day_column);
    bool clock_only = text[strspn(text, "0123456789")] == ':';
    ho_time t = 0;

    snprintf(stamp.text, sizeof stamp.text, "%.60s%s%.60s", day && clock_only ? day : "",
             day && clock_only ? " " : "", text);

    const char *fault = ho_calendar_read(&s->calendar, stamp.text, &t);

    if (fault)
        ho_table_refuse(s->table, "\"%s\" %s", stamp.text, fault);
    return ho_to_seconds(t);
}

static void read_row(struct sheet *s)
{
    const char *name = has(s, NAME) ? ho_table_text(s->table, s->column[NAME]) : "1";
    double t_s = isnan(s->log->speed_mps) ? time_s(s) : 0;
    struct ho_vector at = { .x = number(s, s->east) };

    at.y = number(s, s->north);
    at.z = has(s, Z) ? number(s, Z) : 0;
    s->rows++;
    /* A receiver with no fix writes latitude and longitude 0. */
    if (!name || isnan(t_s + at.x + at.y + at.z) || (s->east == LON && at.x == 0 && at.y == 0)) {
        s->skipped++;
        return;
    }

    const char *fault = ho_movement_add(s->log, 0, name, t_s, at);

    if (fault)
        ho_table_refuse(s->table, "%s", fault);
}

static void read_file(const void *self, struct ho_movement_log *log)
{
    const params *p = self;
    struct ho_columns columns = { quantities, &p->columns };
    struct sheet s = { .log = log };

    ho_columns_check(log->sim, p, &columns);
    s.table = ho_table_open(log->sim, log->path, is_header, &columns);
    find_columns(&s, &columns);

    struct ho_filter filter = ho_filter(s.table, p, &p->where);

    while (ho_table_next(s.table))
        if (ho_filter_passes(&filter))
            read_row(&s);
    if (log->movers.count > 1 && log->movers.count == s.rows - s.skipped &&
        !ho_columns_speak_of(&columns, NAME))
        ho_raise(&log->sim->scope, HO_BAD_INPUT,
                 "%s: %s differs in every row; if it only numbers them, add format = movement.csv "
                 "{ columns = { name = \"\" } }, and otherwise map name to it",
                 log->path, s.table->headings.at[s.column[NAME]].text);
    if (s.skipped && s.skipped == s.rows)
        ho_table_refuse(s.table, "every row lacks a name, time, position or height; `columns` can "
                                 "leave an empty column unread");
    if (s.skipped)
        ho_note(log->sim,
                ho_format(&log->sim->scope,
                          "%s: skipped %d of %d rows, which lack a name, time, position or height",
                          log->path, s.skipped, s.rows));
}

HO_MODULE(ho_movement_model, movement_csv) = {
    { HO_NAMED("movement", "csv"),
      .doc = "A CSV table with a row for each mover and time, for `placement.file`." },
    .endings = "csv|tsv|txt",
    .read = read_file,
};
