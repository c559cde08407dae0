/* What a query costs, counted in SQLite's instructions, which no other work on the machine changes.
 */
#include "test/harness.h"
#include "traces/query/indicator.h"

static int steps_for_first_run(const char *expression, int runs)
{
    struct ho_scope scope = { 0 };
    struct ho_error error = { 0 };

    ck_assert_int_eq(shell("hosim sweep road.lua --seeds %d -o road.db", runs).status, 0);

    struct ho_trace_reading reading =
        ho_reading_of(&scope, ho_trace_read("road.db", &error), &error);
    sqlite3_stmt *query = ho_indicator_query(&reading, expression);

    ck_assert_double_eq(ho_indicator_value(&reading, query, 1).number, 1);

    int steps = sqlite3_stmt_status(query, SQLITE_STMTSTATUS_VM_STEP, false);

    ho_scope_close(&scope);
    return steps;
}

static const char *const counts[] = { "handovers", "tr36839.successes" };

TEST_EACH(an_indicator_of_one_run_reads_no_other, HO_COUNT(counts))
{
    write_file("road.lua", "cell {} cell { x_m = 1000 } simulation { duration_s = 20 }\n"
                           "ue { mobility = mobility.linear { x_m = 400, vx_mps = 20 } }");

    int among_few = steps_for_first_run(counts[_i], 3);

    ck_assert_int_lt(steps_for_first_run(counts[_i], 30), 2 * among_few);
}
