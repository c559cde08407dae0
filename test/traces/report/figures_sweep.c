/* The data of a sweep's report; test/viewer has its views. */
#include "test/harness.h"

#define LESSON "\"$SOURCE/scenarios/lessons/ping_pong.lua\""

/* What lies at that path of the report's data sets. */
static const char *data(const char *path)
{
    return shell(
               "sed -n 's|.*id=\"data\">\\(.*\\)</script>|\\1|p' page.html >data.json && "
               "sqlite3 :memory: \"SELECT CAST(readfile('data.json') AS TEXT) ->> '\\$.sets.%s'\"",
               path)
        .out;
}

TEST(a_setting_has_the_mean_and_interval_of_its_complete_runs)
{
    write_file("some.lua", "include(param('lesson', ''))\n"
                           "on('parameter', function(p) if p.name == 'simulation.seed' then\n"
                           "  at(1, function() assert(p.value < 4) metric('x', p.value) end)\n"
                           "end end)");
    shell("hosim sweep some.lua lesson=" LESSON " --seeds 4 -o trace.db; "
          "hosim report trace.db -o page.html");
    /* Of 1, 2 and 3, the interval is t(2) = 4.302653 over the root of 3. */
    ck_assert_str_eq(data("\\\"indicator x\\\".rows"), "[[2,2.48414,3]]\n");
    ck_assert_str_eq(data("settings.rows[0][1]"), "1\n");
}

TEST(too_many_metrics_are_left_out_unless_they_are_named)
{
    write_file("many.lua", "cell {} ue {} simulation { duration_s = 1 }\n"
                           "at(1, function() for i = 100, 199 do metric('m' .. i, i) end end)");
    shell("hosim sweep many.lua --seeds 2 -o trace.db && hosim report trace.db m199 -o page.html");
    assert_contains(data("settings.thinned"), "left out");
    ck_assert_str_eq(data("\\\"indicator m198\\\""), "\n");
    ck_assert_str_eq(data("\\\"indicator m199\\\".rows"), "[[199,0,2]]\n");
}

TEST(a_wrong_indicator_is_refused)
{
    shell("hosim sweep " LESSON " --seeds 2 -o trace.db");

    struct outcome misspelt = shell("hosim report trace.db handover -o page.html");
    struct outcome of_a_run = shell("hosim report trace.db handovers --run 1 -o page.html");

    ck_assert_int_eq(misspelt.status, 2);
    assert_contains(misspelt.err, "did you mean \"handovers\"");
    ck_assert_int_eq(of_a_run.status, 2);
    ck_assert_int_ne(shell("test -e page.html").status, 0);
}
