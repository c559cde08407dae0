#include "test/harness.h"

/* Drones pass a row of sites. `fixed` is the share of the shadowing that the place sets. */
static const char flight[] =
    "carrier { pathloss = pathloss.log_distance { loss_at_1m_db = 40, exponent = 3 },\n"
    "  shadowing = shadowing.map { sigma_db = 8, decorrelation_m = 40, repeatable = param('fixed', "
    "1) } }\n"
    "for i = 0, 11 do cell { x_m = i * param('isd_m', 400), y_m = 300 * (-1) ^ i, channel = i % 3 "
    "} end\n"
    "for i = 1, 4 do ue { files_route = param('route', true), mobility = mobility.linear { y_m = "
    "100 * i - 250, vx_mps = 30 } } end\n"
    "measurement { sample_ms = 100, period_ms = 100, filter_k = 0 } link_failure { enabled = false "
    "}\n"
    "simulation { duration_s = 140, map_seed = 3, policies = { policy.hindsight { price_mbit = 15 "
    "},\n"
    "  policy.foresight { price_mbit = 15, map_episodes = 2, episodes = 1, rounds = 20 } } }";

static void train(void)
{
    write_file("s.lua", flight);
    succeed("hosim train s.lua --policy foresight -o f.model");
}

#define SWEEP "hosim sweep s.lua -o trace.db policy.foresight.model=f.model "

/* Mbit/s less the prices, for the policy's best setting. */
static double worth(const char *policy)
{
    return number("SELECT avg(mean_rate_mbps - 15 * handovers / ue_seconds) AS worth FROM summary"
                  " WHERE policy = '%s' GROUP BY overrides ORDER BY worth DESC",
                  policy);
}

static double share(const char *by)
{
    return number("SELECT avg(value) FROM metrics WHERE name = 'share_by_%s'", by);
}

LONG_TEST(on_a_map_that_repeats_foresight_is_near_hindsight)
{
    train();
    succeed(SWEEP "--policy foresight,hindsight,rate policy.rate.lead_mbps=4,8,12,16");
    ck_assert_double_gt(share("map"), 0.95);
    ck_assert_double_gt(worth("foresight"), 0.97 * worth("hindsight"));
    ck_assert_double_gt(worth("foresight"), worth("rate"));
}

/* Other shadows among the same cells; other cells; and no route. */
static const char *const elsewhere[] = { "simulation.map_seed=4", "fixed=0", "isd_m=250",
                                         "route=false" };

LONG_TEST_EACH(away_from_its_map_foresight_is_no_worse_than_rate, HO_COUNT(elsewhere))
{
    train();
    succeed(format(SWEEP "--policy foresight,rate %s --seeds 3", elsewhere[_i]));
    ck_assert_double_ge(worth("foresight"), worth("rate"));
    ck_assert_double_le(share("map"), _i < 2 ? 0.5 : 0);
}

TEST(a_saved_model_decides_the_same)
{
    train();
    succeed("hosim run s.lua --policy foresight -o trace.db && " SWEEP "--policy foresight");
    ck_assert_double_gt(number("SELECT handovers FROM summary"), 20);
    ck_assert_str_eq(rows("SELECT ue, report_ms, target FROM handovers WHERE run = 1"),
                     rows("SELECT ue, report_ms, target FROM handovers WHERE run = 2"));
}
