/* What hosim adds to SQL. No view may use it, since any SQLite client must read those. */
#pragma once

#include <sqlite3.h>
#include <stdbool.h>

/* Among them is ci95(x): the half-width of the 95% interval of avg(x), or NULL below two values. */
bool ho_add_sql_functions(sqlite3 *db);
