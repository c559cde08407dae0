/* The rows of a query as points on the globe (RFC 7946). */
#pragma once

#include "tools/cli/origin.h"
#include "traces/store/reading.h"

/* To standard output. The statement needs the columns x_m and y_m, and all become properties. */
void export_geojson(const struct ho_trace_reading *reading, int64_t run, sqlite3_stmt *rows,
                    struct given_origin given);
