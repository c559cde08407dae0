/* Movement in a table: a row for each mover and time, or for each vertex of a route. */
#include "models/input/calendar.h"
#include "models/input/feature_table.h"
#include "models/input/filter.h"
#include "models/input/mixture.h"
#include "models/input/movement.h"
#include "models/input/text.h"

#include <stdio.h>
#include <string.h>

/* clang-format off */
#define PARAMS(X) \
    X(MAP, columns, unset, "Headings that are not the usual ones, as in `{ t_s = \"time\" }`; \"\" leaves a column unread") \
    X(MAP, where, unset, "Keeps only the rows with these values")

enum quantity { SECONDS = HO_PLACE_QUANTITIES, MILLISECONDS, DATE, Z, NAME, QUANTITIES };
enum { ALONE, TIME = HO_PLACE_GROUP + 1 };

static const struct ho_column_rule quantities[QUANTITIES + 1] = {
    HO_PLACES("|x|vehicle_x|person_x|pos_x", "|y|vehicle_y|person_y|pos_y"),
    [SECONDS]      = { "t_s", "time_s|timestamp_s|seconds|time_sec|time_seconds|timestep_time", TIME, 0, 1e10 },
    [MILLISECONDS] = { "t_ms", "time_ms|timestamp_ms|time_millisecond|milliseconds", TIME, 0, 1e13 },
    [DATE]         = { "date_time", "timestamp|time|t|utc|time_utc|timestamp_utc|date_time_utc|date", TIME },
    [Z]            = { "z_m", "height_m|height|z|pos_z|agl|height_agl|alt_agl|altitude_agl|height_above_ground|height_above_takeoff|rel_alt|relative_altitude", ALONE, -10, 1e5 },
    [NAME]         = { "name", "ue|ue_id|vehicle_id|vehicle|node_id|node|track_id|device_id|device|user_id|user|imsi|imei|uav_id|uav|drone_id|drone|car_id|taxi_id|bus_id|person_id|agent_id|mover|trip_id|id" },
};
/* clang-format on */
HO_PARAMS(PARAMS);

struct reader {
    struct ho_movement_log *log;
    struct ho_sheet sheet;
    struct ho_table *table;
    struct ho_mixture mixture;
    int day_column;                /* for times that are only a clock's */
    int person_column[QUANTITIES]; /* SUMO has person_x beside vehicle_x, and so on */
    struct ho_calendar calendar;
    int rows, skipped;
};

static bool has(const struct reader *s, enum quantity quantity)
{
    return ho_sheet_has(&s->sheet, quantity);
}

static void find_columns(struct reader *s)
{
    s->sheet.crs = s->log->crs;
    s->sheet.prefers_lines = true;
    ho_sheet_open(&s->sheet, s->log->sim, s->log->path, "format = movement.csv { ");
    s->table = s->sheet.table;
    if (s->table->of_lines && isnan(s->log->speed_mps))
        ho_raise(&s->log->sim->scope, HO_BAD_INPUT,
                 "%s: its lines have no times; give placement.file a speed_mps", s->log->path);
    if (!has(s, SECONDS) && !has(s, MILLISECONDS) && !has(s, DATE) && isnan(s->log->speed_mps))
        ho_table_refuse(s->table,
                        "no time was found; add a speed_mps, or format = movement.csv { columns = "
                        "{ t_s = \"...\" } }, from %s",
                        ho_table_headings(s->table));
    for (int q = 0; q < QUANTITIES; q++) {
        const char *key = has(s, q) ? s->table->headings.at[s->sheet.column[q]].key : "";

        s->person_column[q] =
            strncmp(key, "vehicle", strlen("vehicle")) != 0
                ? s->sheet.column[q]
                : ho_table_find(s->table, ho_format(&s->log->sim->scope, "person%s",
                                                    key + strlen("vehicle")));
    }
    s->day_column = ho_table_find(s->table, "date");
    if (s->sheet.in_degrees)
        s->log->coordinates = HO_DEGREES;
    if (!has(s, Z) && !ho_columns_speak_of(&s->sheet.columns, Z))
        ho_sheet_doubt(
            &s->sheet, "height|altitude| alt | agl | hgt | z ",
            "which may count from the sea; if it counts from the ground, add format = movement.csv "
            "{ columns = { z_m = \"its heading\" } }, and otherwise z_m = \"\" in its place");
}

static double number(const struct reader *s, enum quantity q)
{
    return ho_sheet_number(&s->sheet, q);
}

/* NaN if the row has none. */
static double time_s(struct reader *s)
{
    if (has(s, SECONDS) || has(s, MILLISECONDS)) {
        double t_s = has(s, SECONDS) ? number(s, SECONDS) : number(s, MILLISECONDS) / 1e3;

        s->log->dated |= !s->log->movers.count && t_s > HO_MAX_S; /* Unix time */
        return t_s;
    }

    const char *text = ho_table_text(s->table, s->sheet.column[DATE]);
    const char *heading = s->table->headings.at[s->sheet.column[DATE]].text;

    if (!text)
        return NAN;
    /* Of numbers, only 20240315140509 is a date. */
    if (!text[strspn(text, "0123456789.,")] && strspn(text, "0123456789") != 14)
        ho_table_refuse(s->table,
                        "%s is %.60s, with no unit; if it counts seconds, add format = "
                        "movement.csv { columns = { t_s = \"%s\" } }, or t_ms likewise; if days, "
                        "as in a spreadsheet, save it as dates",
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

/* NaN if the row has none. A drone's barometer dips below 0 on the pad. */
static double height_m(const struct reader *s)
{
    const char *text = ho_table_text(s->table, s->sheet.column[Z]);

    if (!text || !strcmp(text, "-1") || !strcmp(text, "9999") || !strcmp(text, "65535"))
        return NAN;

    double z_m = number(s, Z);

    return z_m < 0 ? 0 : z_m;
}

/* A missing height lies on the line between those around it, or is the nearest, or else 0. */
static void fill_heights(struct ho_mover *mover)
{
    struct ho_fix *end = mover->fixes.at + mover->fixes.count, *before = NULL,
                  *after = mover->fixes.at;

    HO_EACH (fix, mover->fixes) {
        while (after < end && (after < fix || isnan(after->at_m.z)))
            after++;
        if (after == fix)
            before = fix;
        else if (before && after < end && after->t_s > before->t_s)
            fix->at_m.z = before->at_m.z + (after->at_m.z - before->at_m.z) *
                                               (fix->t_s - before->t_s) /
                                               (after->t_s - before->t_s);
        else
            fix->at_m.z = before ? before->at_m.z : after < end ? after->at_m.z : 0;
    }
}

/* A route with no name goes by its number, which is in the first column. */
static const char *name_of(const struct reader *s)
{
    const char *name = ho_table_text(s->table, s->sheet.column[NAME]);

    return !name && s->table->of_lines ? ho_table_text(s->table, 0) : has(s, NAME) ? name : "1";
}

static void read_sample(struct reader *s, int sort)
{
    const char *name = name_of(s);
    double t_s = isnan(s->log->speed_mps) ? time_s(s) : 0;
    struct ho_vector at = ho_sheet_position(&s->sheet);

    ho_sheet_check_doubts(&s->sheet);
    at.z = height_m(s);
    s->rows++;
    /* A receiver with no fix writes latitude and longitude 0. */
    if (!name || isnan(t_s + at.x + at.y) || (s->sheet.in_degrees && at.x == 0 && at.y == 0)) {
        s->skipped++;
        return;
    }

    char *composed = ho_text_compose(&s->log->sim->scope, name);
    const char *fault = ho_movement_add(s->log, sort, composed, t_s, at);

    ho_free(&s->log->sim->scope, composed);
    if (fault)
        ho_table_refuse(s->table, "%s%s", fault,
                        has(s, NAME)
                            ? ""
                            : "; if there are several movers, map name to their column in columns");
    if (!has(s, NAME) && !ho_columns_speak_of(&s->sheet.columns, NAME) && !s->table->of_lines) {
        const struct ho_mover *mover = s->log->movers.at;

        ho_mixture_add(&s->mixture, &s->sheet, isnan(s->log->speed_mps) ? t_s : NAN,
                       mover->fixes.at[mover->fixes.count - 1].at_m);
    }
}

static void read_row(struct reader *s)
{
    int own[QUANTITIES];

    if (ho_table_text(s->table, s->sheet.column[NAME]) ||
        !ho_table_text(s->table, s->person_column[NAME])) {
        read_sample(s, s->table->of_lines ? s->table->line : 0);
        return;
    }
    memcpy(own, s->sheet.column, sizeof own);
    memcpy(s->sheet.column, s->person_column, sizeof own);
    read_sample(s, 1);
    memcpy(s->sheet.column, own, sizeof own);
}

static void question_one_mover(const struct reader *s)
{
    enum { LEAP_M = 400 }; /* more than an aircraft goes within a time stamp's second */
    struct ho_movement_log *log = s->log;
    int mixed = ho_mixture_column(&s->mixture, s->table);

    if (mixed != HO_NO_COLUMN)
        ho_raise(&log->sim->scope, HO_BAD_INPUT,
                 "%s: %s seems to tell several movers apart; add format = movement.csv { columns = "
                 "{ name = \"%s\" } }, or name = \"\" if there is one",
                 log->path, s->table->headings.at[mixed].text, s->table->headings.at[mixed].text);
    HO_EACH (mover, log->movers)
        for (const struct ho_fix *fix = mover->fixes.at + 1;
             fix < mover->fixes.at + mover->fixes.count; fix++)
            if (fix->t_s == fix[-1].t_s &&
                hypot(fix->at_m.x - fix[-1].at_m.x, fix->at_m.y - fix[-1].at_m.y) > LEAP_M)
                ho_raise(&log->sim->scope, HO_BAD_INPUT,
                         "%s: two rows at %.10g s are far apart, so there seem to be several "
                         "movers; add format = movement.csv { columns = { name = \"their heading\" "
                         "} }, or name = \"\" if there is one",
                         log->path, fix->t_s);
}

/* Where the script names the column, only a name of one row is taken for a typo. */
static void question_names(const struct reader *s)
{
    struct ho_movement_log *log = s->log;
    struct ho_scope *scope = &log->sim->scope;
    bool mapped = ho_columns_speak_of(&s->sheet.columns, NAME);
    struct ho_name_table outlines = { 0 };
    HO_LIST(const struct ho_mover *) firsts = { 0 };

    if (log->movers.count > 1 && log->movers.count == s->rows - s->skipped && !mapped)
        ho_raise(scope, HO_BAD_INPUT,
                 "%s: %s differs in every row; if it only numbers them, add format = movement.csv "
                 "{ columns = { name = \"\" } }, and otherwise map name to it",
                 log->path, ho_sheet_heading(&s->sheet, NAME));
    HO_EACH (mover, log->movers) {
        int index = ho_name_table_enrol(
            scope, &outlines,
            (struct ho_tagged_name){ ho_text_outline(scope, mover->name),
                                     log->names.labels.at[mover - log->movers.at].tag });

        if (!firsts.at || index == firsts.count)
            HO_PUSH(scope, firsts, mover);
        else if (!mapped || (mover->fixes.count == 1) != (firsts.at[index]->fixes.count == 1))
            ho_raise(scope, HO_BAD_INPUT,
                     "%s: \"%s\" and \"%s\" may be one mover; spell them alike, or further apart",
                     log->path, firsts.at[index]->name, mover->name);
    }
}

static void read_file(const void *self, struct ho_movement_log *log)
{
    const params *p = self;
    struct ho_columns columns = { quantities, &p->columns };
    struct reader s = { .log = log, .sheet.columns = columns };

    ho_columns_check(log->sim, p, &columns);
    find_columns(&s);

    struct ho_filter filter = ho_filter(s.table, p, &p->where);

    while (ho_sheet_next(&s.sheet))
        if (ho_filter_passes(&filter))
            read_row(&s);
    if (has(&s, NAME) && !s.table->of_lines)
        question_names(&s);
    else if (!ho_columns_speak_of(&columns, NAME) && !s.table->of_lines)
        question_one_mover(&s);
    HO_EACH (mover, log->movers)
        fill_heights(mover);
    ho_movement_drop_repeated_times(log);
    if (s.skipped && s.skipped == s.rows)
        ho_table_refuse(s.table, "every row lacks a name, time or position; `columns` can "
                                 "leave an empty column unread");
    if (s.skipped)
        ho_note(log->sim,
                ho_format(&log->sim->scope,
                          "%s: skipped %d of %d rows, which lack a name, time or position",
                          log->path, s.skipped, s.rows));
}

HO_MODULE(ho_movement_model, movement_csv) = {
    { HO_NAMED("movement", "csv"),
      .doc = "A table with a row for each mover and time, for `placement.file`: CSV, or the points "
             "or routes of a KML, GeoJSON, GeoPackage or shapefile." },
    .endings = "csv|tsv|txt|" HO_FEATURE_ENDINGS,
    .read = read_file,
};
