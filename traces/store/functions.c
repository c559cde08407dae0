#include "traces/store/functions.h"

#include "core/numeric/statistics.h"
#include "models/geometry/geo.h"
#include "models/rrc/event_conditions.h"

#include <math.h>
#include <stdlib.h>

static void add_value(sqlite3_context *context, int count, sqlite3_value **values)
{
    struct ho_tally *tally = sqlite3_aggregate_context(context, sizeof *tally);

    if (!tally)
        sqlite3_result_error_nomem(context);
    else if (sqlite3_value_type(values[0]) != SQLITE_NULL)
        ho_tally_add(tally, sqlite3_value_double(values[0]));
}

static void give_half_width(sqlite3_context *context)
{
    const struct ho_tally *tally = sqlite3_aggregate_context(context, 0);

    if (tally)
        sqlite3_result_double(context, ho_tally_half_width(tally)); /* NaN becomes NULL */
}

/* Of a sample, so with n - 1. */
static void give_deviation(sqlite3_context *context)
{
    const struct ho_tally *tally = sqlite3_aggregate_context(context, 0);

    if (tally && tally->count > 1)
        sqlite3_result_double(context, sqrt(tally->squared_deviations / (tally->count - 1)));
}

struct sample {
    double *values, percent;
    size_t count, room;
    bool has_percent;
};

static bool is_number(sqlite3_value *value)
{
    int type = sqlite3_value_numeric_type(value);

    return type == SQLITE_INTEGER || type == SQLITE_FLOAT;
}

static bool make_room(struct sample *sample)
{
    if (sample->count < sample->room)
        return true;

    size_t room = 2 * sample->room + 64;
    double *values = sqlite3_realloc64(sample->values, room * sizeof *values);

    if (values) {
        sample->values = values;
        sample->room = room;
    }
    return values;
}

/* percentile(x, p) and median(x), as in SQLite's own extension. */
static void keep_value(sqlite3_context *context, int count, sqlite3_value **values)
{
    struct sample *sample = sqlite3_aggregate_context(context, sizeof *sample);
    double percent = count > 1 ? sqlite3_value_double(values[1]) : 50;

    if (!sample || !make_room(sample)) {
        sqlite3_result_error_nomem(context);
        return;
    }
    if (count > 1 && (!is_number(values[1]) || percent < 0 || percent > 100 ||
                      (sample->has_percent && percent != sample->percent))) {
        sqlite3_result_error(context, "percentile(x, p) needs one p from 0 to 100 for all rows",
                             -1);
        return;
    }
    sample->percent = percent;
    sample->has_percent = true;
    if (is_number(values[0]))
        sample->values[sample->count++] = sqlite3_value_double(values[0]);
    else if (sqlite3_value_type(values[0]) != SQLITE_NULL)
        sqlite3_result_error(context, "percentile and median need numbers", -1);
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Between two ranks it interpolates. */
static void give_percentile(sqlite3_context *context)
{
    struct sample *sample = sqlite3_aggregate_context(context, 0);

    if (!sample)
        return;
    if (sample->count) {
        qsort(sample->values, sample->count, sizeof *sample->values, ascending);

        double rank = sample->percent * (double)(sample->count - 1) / 100;
        double low = sample->values[(size_t)rank], high = sample->values[(size_t)ceil(rank)];

        sqlite3_result_double(context,
                              low == high ? low : low + (high - low) * (rank - floor(rank)));
    }
    sqlite3_free(sample->values);
}

static enum ho_event event_of(sqlite3_value *name)
{
    int event = sqlite3_value_text(name)
                    ? ho_choice_find(HO_EVENTS, (const char *)sqlite3_value_text(name))
                    : -1;

    return event < 0 ? HO_PERIODIC : event;
}

/* entry_bar(event, value, hysteresis, offsets_db) is the level that must be passed, and
 * entry_sign(event) whether upwards. `value` is the threshold, or for A3 the offset, whose bar is a
 * lead over the serving cell. */
static void give_entry(sqlite3_context *context, int count, sqlite3_value **values)
{
    double value = count > 1 ? sqlite3_value_double(values[1]) : 0;
    struct ho_trigger trigger = { .event = event_of(values[0]),
                                  .offset_db = value,
                                  .threshold_dbm = value,
                                  .threshold2_dbm = value,
                                  .threshold_m = value };
    struct ho_condition condition = ho_condition_of(&trigger, 0, 0);

    sqlite3_result_double(
        context, count > 1 ? condition.bar + condition.sign * sqlite3_value_double(values[2]) +
                                 sqlite3_value_double(values[3])
                           : condition.sign);
}

/* counts_cio(event, whether the serving cell is LTE). */
static void give_counts_cio(sqlite3_context *context, int count, sqlite3_value **values)
{
    sqlite3_result_int(context,
                       ho_condition_counts_cio(event_of(values[0]),
                                               sqlite3_value_int(values[1]) ? HO_LTE : HO_NR));
}

/* lat_lon(x_m, y_m, the origin's latitude, its longitude), as text that a map's search takes. */
static void give_lat_lon(sqlite3_context *context, int count, sqlite3_value **values)
{
    double given[4], lat_deg = 0, lon_deg = 0;

    for (int i = 0; i < HO_COUNT(given); i++) {
        if (!is_number(values[i]))
            return;
        given[i] = sqlite3_value_double(values[i]);
    }
    ho_geo_to_degrees((struct ho_origin_record){ given[2], given[3] }, given[0], given[1], &lat_deg,
                      &lon_deg);
    sqlite3_result_text(context, sqlite3_mprintf("%.5f, %.5f", lat_deg, lon_deg), -1, sqlite3_free);
}

bool ho_add_sql_functions(sqlite3 *db)
{
    const int pure = SQLITE_UTF8 | SQLITE_DETERMINISTIC;

    return sqlite3_create_function(db, "ci95", 1, pure, NULL, NULL, add_value, give_half_width) ==
               SQLITE_OK &&
           sqlite3_create_function(db, "stddev", 1, pure, NULL, NULL, add_value, give_deviation) ==
               SQLITE_OK &&
           sqlite3_create_function(db, "percentile", 2, pure, NULL, NULL, keep_value,
                                   give_percentile) == SQLITE_OK &&
           sqlite3_create_function(db, "median", 1, pure, NULL, NULL, keep_value,
                                   give_percentile) == SQLITE_OK &&
           sqlite3_create_function(db, "entry_bar", 4, pure, NULL, give_entry, NULL, NULL) ==
               SQLITE_OK &&
           sqlite3_create_function(db, "entry_sign", 1, pure, NULL, give_entry, NULL, NULL) ==
               SQLITE_OK &&
           sqlite3_create_function(db, "lat_lon", 4, pure, NULL, give_lat_lon, NULL, NULL) ==
               SQLITE_OK &&
           sqlite3_create_function(db, "counts_cio", 2, pure, NULL, give_counts_cio, NULL, NULL) ==
               SQLITE_OK;
}
