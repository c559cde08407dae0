/* The bundled studies show what the standards lead one to expect. */
#include "test/models/models.h"

static void study(const char *name, const char *overrides)
{
    struct outcome run = shell(
        "hosim run \"$SOURCE/scenarios/%s.lua\" %s --trace summary -o trace.db", name, overrides);

    ck_assert_msg(!run.status, "%s", run.err);
}

/* Of a column of `tr36839`, from each run to the next: 1 where it rises and -1 where it falls. */
static const char *trend(const char *column)
{
    return rows("SELECT CAST(sign(%s - lag(%s) OVER (ORDER BY run)) AS INTEGER) FROM tr36839 "
                "LIMIT -1 OFFSET 1",
                column, column);
}

/* TR 36.881 gives 49.5 ms, of which random access is 4.5 to 8.5. */
static const struct {
    const char *kind;
    double least_ms, most_ms;
} budgets[] = {
    { "basic", 49.5, 49.5 }, { "rachless", 41, 45 }, { "conditional", 49.5, 49.5 },
    { "daps", 2, 3 },        { "ltm", 20, 30 },
};

LONG_TEST_EACH(each_kind_interrupts_for_its_budget, HO_COUNT(budgets))
{
    study("kinds", format("kind=%s ues=10 handover.timing=budget", budgets[_i].kind));

    double mean_ms = number("SELECT avg(interruption_ms) FROM attempts WHERE outcome = 'success'");

    ck_assert_double_ge(mean_ms, budgets[_i].least_ms);
    ck_assert_double_le(mean_ms, budgets[_i].most_ms + 1); /* a lost message is sent again */
}

LONG_TEST(conditional_handover_fails_less_than_basic_at_120_kmh)
{
    study("kinds", "kind=basic speed_kmh=120 ttt_ms=320");
    study("kinds", "kind=conditional speed_kmh=120 ttt_ms=320");

    double basic = number("SELECT failures FROM summary WHERE run = 1");
    double conditional = number("SELECT failures FROM summary WHERE run = 2");

    ck_assert_double_gt(basic - conditional, 4 * sqrt(basic + conditional));
}

LONG_TEST(eager_sets_trade_failures_for_ping_pongs)
{
    for (int set = 1; set <= 5; set++)
        study("tr36839", format("set=%d speed_kmh=120 ues=15", set));
    ck_assert_str_eq(trend("failure_rate"), "-1; -1; -1; -1");
    ck_assert_str_eq(trend("successes"), "1; 1; 1; 1");
    ck_assert_str_eq(trend("ping_pongs"), "1; 1; 1; 1");
}

LONG_TEST(failures_rise_with_speed)
{
    for (int kmh = 30; kmh <= 120; kmh *= 2)
        study("tr36839", format("speed_kmh=%d ues=15", kmh));
    ck_assert_str_eq(trend("failure_rate"), "1; 1");
}

LONG_TEST(halving_the_sample_period_hardly_changes_the_handovers)
{
    for (int ms = 40; ms >= 20; ms /= 2)
        study("city", format("cars=200 walkers=0 traffic.cbr.stop_s=0 measurement.period_ms=200 "
                             "measurement.sample_ms=%d",
                             ms));

    double coarse = number("SELECT handovers FROM summary WHERE run = 1");

    ck_assert_double_gt(coarse, 500);
    ck_assert_double_eq_tol(number("SELECT handovers FROM summary WHERE run = 2"), coarse,
                            0.03 * coarse);
}
