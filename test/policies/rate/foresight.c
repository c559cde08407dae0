#include "policies/rate/streams.h"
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

/* Other shadows among the same cells; and other cells. */
static const char *const elsewhere[] = { "simulation.map_seed=4", "fixed=0", "isd_m=250" };

LONG_TEST_EACH(away_from_its_map_foresight_is_no_worse_than_rate, HO_COUNT(elsewhere))
{
    train();
    succeed(format(SWEEP "--policy foresight,rate %s --seeds 3", elsewhere[_i]));
    ck_assert_double_ge(worth("foresight"), worth("rate"));
    ck_assert_double_le(share("map"), _i < 2 ? 0.5 : 0);
    ck_assert_int_eq(number("SELECT count(*) FROM notes WHERE text LIKE '%%other cells%%'"),
                     _i < 2 ? 0 : 3);
}

TEST(a_saved_model_decides_the_same)
{
    train();
    succeed("hosim run s.lua --policy foresight -o trace.db && " SWEEP "--policy foresight");
    ck_assert_double_gt(number("SELECT handovers FROM summary"), 20);
    ck_assert_str_eq(rows("SELECT ue, report_ms, target FROM handovers WHERE run = 1"),
                     rows("SELECT ue, report_ms, target FROM handovers WHERE run = 2"));
}

LONG_TEST(without_a_route_it_follows_those_that_passed_before)
{
    write_file("s.lua", flight);
    succeed("hosim sweep s.lua -o trace.db route=false --policy foresight,hindsight,rate "
            "policy.foresight.map_episodes=4 policy.rate.lead_mbps=4,8,12,16");
    ck_assert_double_gt(share("map"), 0.9);
    ck_assert_double_gt(worth("foresight"), 0.95 * worth("hindsight"));
    ck_assert_double_gt(worth("foresight"), worth("rate"));
}

/* At the crossing a car goes straight on, or turns north behind a wall that cuts off the first
 * cell at once. The second cell is always 10 dB weaker than the first in the open. */
static const char corner[] =
    "carrier { interference_db = -30, pathloss = pathloss.lua { loss_db = function(link)\n"
    "  return link.y_m > 3 and 200 or 100 end } }\n"
    "cell {} cell { x_m = 1, pathloss = pathloss.log_distance { loss_at_1m_db = 110, exponent = 0 "
    "} }\n"
    "for i = 1, 20 do local turns = i % 2 == 0\n"
    "  ue { mobility = mobility.waypoints { points = { { 0, -100 - 5 * math.random(), 0, 1.5 }, { "
    "10, 0, 0, 1.5 },\n"
    "    { 20, turns and 0 or 100, turns and 100 or 0, 1.5 } } } } end\n"
    "measurement { period_ms = 80, filter_k = 0 } simulation { duration_s = 20, map_seed = 1,\n"
    "  policies = { policy.foresight { map_episodes = 4, episodes = 1, rounds = 5 } } }";

/* No report comes from behind the wall at first, so it has to be learned from their absence. */
TEST(it_hands_over_before_a_corner_that_no_report_survives)
{
    write_file("s.lua", corner);
    succeed("hosim sweep s.lua -o trace.db --policy a3,foresight");
    ck_assert_str_eq(rows("SELECT policy, failures FROM summary ORDER BY 1"), "a3|10; foresight|0");
    ck_assert_str_eq(rows("SELECT min(x_m) > -30, max(y_m) < 3 FROM handovers WHERE target = 2 AND "
                          "outcome = 'success'"),
                     "1|1");
}

/* The model has no streams, so what share_by_map counts here is the plan over its map. */
TEST(a_model_of_format_1_keeps_its_trees_and_map)
{
    succeed("cp \"$SOURCE\"/test/fixtures/1/f* .; gunzip *.gz; "
            "hosim run flight.lua --policy foresight policy.foresight.model=foresight.model -o "
            "trace.db");
    ck_assert_double_gt(share("map"), 0.9);
    succeed("rm trace.db; hosim run flight.lua route=false --policy foresight "
            "policy.foresight.model=foresight.model "
            "-o trace.db; hosim model foresight.model | grep -q regret");
    ck_assert_double_eq(share("map"), 0);
    ck_assert_double_gt(number("SELECT handovers FROM summary"), 2);
}

static void load_zeros(void *argument)
{
    struct ho_knowledge *knowledge = argument;
    struct ho_streams streams = { .index.scope = &knowledge->scope, .bin_m = 5 };

    ho_know_feature(knowledge, (struct ho_feature){ "streams", "place_m", 0, 5, NAN });
    ho_know_part(knowledge, "streams", "streams/1", (char[184]){ 0 }, 184);
    ho_streams_load(&streams, knowledge);
}

TEST(a_stretch_without_a_report_is_refused)
{
    struct ho_knowledge knowledge = { .source = "f.model" };

    ck_assert(!ho_try(&knowledge.scope, load_zeros, &knowledge));
    assert_contains(knowledge.scope.error.message, "a stretch that no UE could have given");
    ho_scope_close(&knowledge.scope);
}
