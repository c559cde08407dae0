#include "tools/cli/summary.h"

#include "core/base/asset.h"

#include <stdio.h>

bool print_summary(struct ho_trace *trace, int64_t run)
{
    sqlite3_stmt *lines = NULL;

    if (sqlite3_prepare_v2(trace->db, ho_asset("traces/query/digest.sql"), -1, &lines, NULL) !=
        SQLITE_OK)
        return false;
    sqlite3_bind_int64(lines, 1, run);
    while (sqlite3_step(lines) == SQLITE_ROW)
        if (sqlite3_column_type(lines, 0) == SQLITE_TEXT)
            puts((const char *)sqlite3_column_text(lines, 0));
    return sqlite3_finalize(lines) == SQLITE_OK;
}
