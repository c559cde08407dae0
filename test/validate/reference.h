/* Tables of outside values, from the folder $REFERENCE. */
#pragma once

#include "test/harness.h"
#include "traces/store/trace.h"

/* Starts the trace with reference/NAME.csv as its table `reference`, and no run. */
static inline void import_reference(const char *name)
{
    struct ho_error error = { 0 };

    ho_trace_close(ho_trace_write("trace.db", &ho_builtin_registry, &error));

    struct outcome import =
        shell("sqlite3 trace.db \".import --csv '$REFERENCE/reference/%s.csv' reference\"", name);

    ck_assert_msg(import.status == 0, "%s", import.err);
}

static inline double reference_value(int row, const char *column)
{
    return number("SELECT %s FROM reference WHERE rowid = %d", column, row);
}

/* Lua that makes each numeric column of a row a variable. */
static inline const char *row_as_lua(int row)
{
    const char *assignments =
        rows("SELECT group_concat(printf('''%%s = tonumber'' || quote(%%s)', name, name),"
             " ' || '' '' || ') FROM pragma_table_info('reference')");

    return rows("SELECT %s FROM reference WHERE rowid = %d", assignments, row);
}
