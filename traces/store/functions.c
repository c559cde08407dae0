#include "traces/store/functions.h"

#include "core/numeric/statistics.h"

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

bool ho_add_sql_functions(sqlite3 *db)
{
    return sqlite3_create_function(db, "ci95", 1, SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL, NULL,
                                   add_value, give_half_width) == SQLITE_OK;
}
