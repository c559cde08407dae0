/* A plugin's topic may have more fields in one trace than in another. */
#include "test/harness.h"

#define SCRIPT "cell {} ue {} metric('m', 5) simulation { duration_s = 1, seed = %d }"

TEST(a_run_adds_a_column_that_the_trace_lacks)
{
    play(SCRIPT, 1);
    succeed("sqlite3 trace.db 'ALTER TABLE metrics RENAME value TO former'");
    play(SCRIPT, 2);
    ck_assert_str_eq(rows("SELECT run, former, value FROM metrics WHERE name = 'm' ORDER BY run"),
                     "1|5|; 2||5");
}

TEST(a_merge_keeps_a_column_that_only_one_trace_has)
{
    play(SCRIPT, 2);
    succeed("sqlite3 trace.db 'ALTER TABLE metrics ADD more; UPDATE metrics SET more = 7' && "
            "mv trace.db other.db");
    play(SCRIPT, 1);
    succeed("hosim merge other.db -o trace.db");
    ck_assert_str_eq(rows("SELECT run, value, more FROM metrics WHERE name = 'm' ORDER BY run"),
                     "1|5|; 2|5|7");
}
