#include "traces/store/functions.h"

#include "core/numeric/statistics.h"
#include "models/rrc/event_conditions.h"

#include <stddef.h>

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

bool ho_add_sql_functions(sqlite3 *db)
{
    const int pure = SQLITE_UTF8 | SQLITE_DETERMINISTIC;

    return sqlite3_create_function(db, "ci95", 1, pure, NULL, NULL, add_value, give_half_width) ==
               SQLITE_OK &&
           sqlite3_create_function(db, "entry_bar", 4, pure, NULL, give_entry, NULL, NULL) ==
               SQLITE_OK &&
           sqlite3_create_function(db, "entry_sign", 1, pure, NULL, give_entry, NULL, NULL) ==
               SQLITE_OK &&
           sqlite3_create_function(db, "counts_cio", 2, pure, NULL, give_counts_cio, NULL, NULL) ==
               SQLITE_OK;
}
