/* The bundled scenarios in which LTE is the anchor of mmWave. */
#include "test/harness.h"

#include <stdlib.h>

static void simulate(const char *name, const char *overrides)
{
    succeed(format("hosim run \"$SOURCE/scenarios/%s.lua\" %s --trace summary -o trace.db", name,
                   overrides));
}

static double indicator(int run, const char *name)
{
    return number("SELECT %s FROM summary WHERE run = %d", name, run);
}

LONG_TEST(a_blockage_fails_the_scg_and_stops_only_its_own_bearers)
{
    simulate("en_dc", "bearer=mcg");
    simulate("en_dc", "bearer=scg");
    simulate("en_dc", "bearer=split");
    ck_assert_str_eq(
        rows("SELECT DISTINCT run FROM secondary_changes WHERE kind = 'scg_failure' ORDER BY run"),
        "1; 2; 3");
    ck_assert_str_eq(rows("SELECT link_failures FROM summary"), "0; 0; 0");
    ck_assert_double_gt(indicator(2, "no_data_ratio"), 10 * indicator(3, "no_data_ratio"));
    ck_assert_double_gt(indicator(3, "mean_rate_mbps"), 10 * indicator(1, "mean_rate_mbps"));
}

LONG_TEST(conditional_change_is_a_parameter)
{
    simulate("en_dc", "");
    simulate("en_dc", "conditional=true");
    ck_assert_str_eq(rows("SELECT DISTINCT run, conditional FROM secondary_changes WHERE kind = "
                          "'scg_change' ORDER BY run"),
                     "1|0; 2|1");
}

#define SHORT "simulation.duration_s=60 simulation.warmup_s=10 "

/* The blind handover paper's own query, on the standard procedure and the anchor in one world. */
static void compare(const char *world)
{
    simulate("papers/blind", format(SHORT "%s", world));
    simulate("papers/blind", format(SHORT "%s anchor=true dual_connectivity.bearer=split", world));
}

static double column(const char *way, const char *name)
{
    const char *tables = succeed("grep -v '^--' \"$SOURCE/tools/papers/blind/with.sql\"");

    write_file("query.sql", format("%s SELECT %s FROM ways WHERE way = '%s'", tables, name, way));
    return strtod(succeed("hosim query trace.db \"$(cat query.sql)\" | tail -n +2 | grep ."), NULL);
}

LONG_TEST(an_anchor_turns_failures_of_the_pcell_into_those_of_the_scg)
{
    compare("blockage=true fading.blockage.depth_db=40");
    ck_assert_double_gt(column("gap_assisted", "pcell_failures"), 0);
    ck_assert_double_gt(column("gap_assisted", "no_data_s"), 0);
    ck_assert_double_gt(column("anchor, split", "scg_failures"), 0);
    ck_assert_double_eq(column("anchor, split", "pcell_failures"), 0);
    ck_assert_double_eq(column("anchor, split", "no_data_s"), 0);
}

/* Either execution's budget is 100 ms or more. */
LONG_TEST(an_addition_that_fails_counts_once_as_a_handover_does)
{
    compare("handover.t304_ms=50");
    for (int i = 0; i < 2; i++) {
        const char *way = i ? "anchor, split" : "gap_assisted";

        ck_assert_double_gt(column(way, "failed_moves"), 0);
        ck_assert_double_eq(column(way, "moves"), 0);
        ck_assert_double_eq(column(way, "pcell_failures"), 0);
        ck_assert_double_eq(column(way, "scg_failures"), 0);
    }
}
