/* The measured figures of doc/validation.md, which has a table for each file that reports any. */
#pragma once

#include "test/harness.h"

#include <stdio.h>
#include <stdlib.h>

/* Adds a row to this file's table. Tests run side by side, so `make validate` collects the rows in
 * the folder $ROWS, and then sorts them by `place`. */
static inline void report(int place, const char *what, const char *reference, const char *found,
                          const char *tolerance)
{
    FILE *table = fopen(format("%s%s", getenv("ROWS"), strrchr(__BASE_FILE__, '/')), "a");

    ck_assert_msg(table, "there is no folder $ROWS; run the checks with `make validate`");
    fprintf(table, "%d\t%s\t%s\t%s\t%s\n", place, what, reference, found, tolerance);
    ck_assert(!fclose(table));
}
