#include "test/harness.h"

enum { CELLS = 3, SAMPLES = 40, SAMPLE_MS = 100, GRID_MS = 50, END_MS = SAMPLES * SAMPLE_MS };

#define WORTH \
    "SELECT mean_rate_mbps * duration_s - %g * (handovers + failures) FROM summary WHERE run = %d"
#define PLAIN "no_data_mbit_per_s = 0, ping_pong_mbit = 0"
#define FORGONE "SELECT value FROM metrics WHERE name = 'hindsight_forgone_mbps'"
#define EXACT "SELECT value FROM metrics WHERE name = 'hindsight_exact'"

struct small {
    double mbps[CELLS][SAMPLES], price_mbit, no_data_mbit_per_s;
    int preparation_ms, execution_ms;
    bool known[CELLS][END_MS / GRID_MS];
    double best_mbit[CELLS][END_MS / GRID_MS];
};

/* With a reward for time with data, which differs from a price for time without by a constant. */
static double data_mbit(const struct small *world, int cell, int from_ms, int to_ms)
{
    double sum = 0;

    for (int t_ms = from_ms; t_ms < to_ms && t_ms < END_MS; t_ms += GRID_MS)
        sum += (world->mbps[cell][t_ms / SAMPLE_MS] +
                (world->mbps[cell][t_ms / SAMPLE_MS] > 0) * world->no_data_mbit_per_s) *
               GRID_MS / 1000;
    return sum;
}

/* Tries every sequence of decisions on the grid. */
static double brute_force(struct small *world, int cell, int t_ms)
{
    if (t_ms >= END_MS)
        return 0;
    if (world->known[cell][t_ms / GRID_MS])
        return world->best_mbit[cell][t_ms / GRID_MS];

    int left_ms = t_ms + world->preparation_ms;
    double best =
        data_mbit(world, cell, t_ms, t_ms + GRID_MS) + brute_force(world, cell, t_ms + GRID_MS);

    for (int target = 0; target < CELLS; target++)
        if (target != cell)
            best = fmax(best, data_mbit(world, cell, t_ms, left_ms) - world->price_mbit +
                                  brute_force(world, target, left_ms + world->execution_ms));
    world->known[cell][t_ms / GRID_MS] = true;
    return world->best_mbit[cell][t_ms / GRID_MS] = best;
}

/* Each cell is alone on its channel, and a table turns its level into a whole number of Mbit/s.
 * In half the worlds each also gives nothing for a long while. */
TEST_EACH(hindsight_equals_brute_force, 48)
{
    struct ho_rng rng = ho_rng(_i, "test", 0, 0);
    struct small world = { .price_mbit = ho_between(&rng, 0, 0.6),
                           .no_data_mbit_per_s = _i < 24 ? 0 : 30,
                           .preparation_ms = GRID_MS * (_i % 3),
                           .execution_ms = GRID_MS * (1 + _i / 3 % 2) };
    const char *cells = "";

    for (int c = 0; c < CELLS; c++) {
        cells = format("%s cell { channel = %d, levels = {", cells, c);
        for (int k = 0; k < SAMPLES; k++) {
            bool silent = _i % 24 >= 12 && (k + 5 * c + _i) % 37 > 4 + _i % 7;

            world.mbps[c][k] = silent ? 0 : 1 + (double)(ho_random_bits(&rng) % 20);
            cells =
                format("%s { %g, %g },", cells, k * SAMPLE_MS / 1000.0, -113.5 + world.mbps[c][k]);
        }
        cells = format("%s } }", cells);
    }
    play("local points = {} for n = 1, 20 do points[n] = { n, n } end\n"
         "carrier { bandwidth_mhz = 1, noise_figure_db = 0, rsrp = 'wideband', rate = rate.table { "
         "points = points } }\n"
         "local first = %s ue { cell = first }\n"
         "measurement { sample_ms = %d } link_failure { enabled = false }\n"
         "handover { preparation_ms = %d, execution_ms = %d }\n"
         "simulation { duration_s = %g, policy = policy.hindsight { price_mbit = %.17g, "
         "no_data_mbit_per_s = %g, ping_pong_mbit = 0 } }",
         cells, SAMPLE_MS, world.preparation_ms, world.execution_ms, END_MS / 1000.0,
         world.price_mbit, world.no_data_mbit_per_s);

    double worth_mbit = number(WORTH, world.price_mbit, 1);
    struct small plain = world;

    plain.no_data_mbit_per_s = 0;
    ck_assert_double_eq_tol(worth_mbit +
                                world.no_data_mbit_per_s *
                                    number("SELECT (1 - no_data_ratio) * duration_s FROM summary"),
                            brute_force(&world, 0, 0), 1e-5);
    ck_assert_double_eq_tol(worth_mbit + number(FORGONE) * END_MS / 1000, brute_force(&plain, 0, 0),
                            1e-5);
    ck_assert_double_eq(number(EXACT), 1);
}

/* Each cell is alone on its channel, and its SINR is its level plus 100 dB. It gives 1 Mbit/s from
 * -20 dB, which is below Qout, 10 from 0 dB, 30 from 20 dB and 100 from 30 dB. */
static void play_cells(const char *first, const char *second, const char *prices, const char *more)
{
    play("carrier { bandwidth_mhz = 10, rsrp = 'wideband', noise_figure_db = 4, rate = rate.table {"
         " points = { { -20, 0.1 }, { 0, 1 }, { 20, 3 }, { 30, 10 } } } }\n"
         "local function steps(list) local levels = { { 0, list[1] - 100 } }\n"
         " for i = 2, #list, 2 do levels[i] = { list[i], list[i - 1] - 100 }"
         " levels[i + 1] = { list[i], list[i + 1] - 100 } end return levels end\n"
         "local a = cell { channel = 0, levels = steps { %s } }\n"
         "local b = cell { channel = 1, levels = steps { %s } }\n"
         "local u = ue { cell = a } measurement { sample_ms = 10 }\n"
         "handover { preparation_ms = 50, execution_ms = 40 }\n"
         "simulation { duration_s = 10, policy = policy.hindsight { %s } } %s",
         first, second, prices, more);
}

#define COUNTS "SELECT handovers, ping_pongs, failures FROM summary"

static const struct {
    const char *first, *second, *prices, *counts;
} stories[] = {
    /* Half a second in the second cell gains 45 Mbit, less 0.8 for the interruptions. */
    { "10", "-5, 4, 35, 4.5, -5", "price_mbit = 10, " PLAIN, "2|1|0" },
    { "10", "-5, 4, 35, 4.5, -30", "price_mbit = 10, no_data_mbit_per_s = 0", "0|0|0" },
    { "10", "-5, 4, 35, 4.5, -5", "price_mbit = 10, ping_pong_mbit = 0", "0|0|0" },
    /* A stay that is made long enough is no ping-pong. */
    { "10", "-5, 4, 35, 4.5, -5", "price_mbit = 10, no_data_mbit_per_s = 0", "2|0|0" },
    /* T310 outlasts a gap of 0.8 s, which loses 24 Mbit, or 400 more at the default price. */
    { "25, 4, -30, 4.8, 25", "10", PLAIN, "0|0|0" },
    { "25, 4, -30, 4.8, 25", "10", "", "2|0|0" },
    /* It does not outlast 1.5 s below Qout, though data still passes. */
    { "25, 4, -15, 5.5, 25", "10", PLAIN, "2|0|0" },
    /* No handover can leave the first cell once the second can be reached. */
    { "25, 4, -30", "-30, 4.5, 25", "", "0|0|1" },
};

TEST_EACH(hindsight_weighs_its_prices_and_the_link, HO_COUNT(stories))
{
    play_cells(stories[_i].first, stories[_i].second, stories[_i].prices, "");
    ck_assert_str_eq(rows(COUNTS), stories[_i].counts);
    ck_assert_double_eq(number("SELECT count(*) FROM handovers WHERE outcome <> 'success'"), 0);
}

/* The most data would come from leaving at 4 s, just as the source drops below Qout. */
TEST(the_command_comes_in_the_last_sample_that_carries_it)
{
    play_cells("35, 4, -30", "10", "", "");
    ck_assert_str_eq(rows("SELECT command_ms, outcome FROM handovers"), "3990|success");
    ck_assert_double_eq(number(EXACT), 1);
    ck_assert_double_eq_tol(number(FORGONE), (100 - 10) * 0.01 / 10, 1e-5);
}

TEST(access_waits_for_the_target)
{
    play_cells("-5", "-30, 4, 35", "", "handover { preamble_ms = 20 }");
    ck_assert_str_eq(rows("SELECT command_ms, complete_ms FROM handovers"), "3980|4020");
}

/* The first plan stays in the first cell. */
TEST(hindsight_plans_again_after_a_failure)
{
    play_cells("35", "10", "", "at(2, function() a:off() end) at(3.3, function() a:on() end)");
    ck_assert_str_eq(rows(COUNTS), "1|0|1");
    ck_assert_double_eq(number(EXACT), 0);
}

TEST(hindsight_plans_again_after_a_rejection)
{
    play_cells("10", "-30, 4, 35", "",
               "at(3.9, function() b:off() end) at(4.1, function() b:on() end)");
    ck_assert_str_eq(rows("SELECT outcome FROM handovers"), "rejected; success");
}

/* A scripted cell has every cell worked out at every look, though nobody hears it. */
TEST(hindsight_on_a_log_loses_nothing_by_passing_over_silent_cells)
{
    const char *log = "t_s,cell,rsrp_dbm\n";

    for (int t_s = 0; t_s < 100; t_s++)
        for (int cell = t_s / 10; cell < t_s / 10 + 3; cell++)
            log = format("%s%d,%d,%.1f\n", log, t_s, cell % 7, -90 + 15 * sin(t_s / 4.0 + cell));
    write_file("drive.csv", log);
    for (int scripted = 0; scripted < 2; scripted++)
        play("replay { path = 'drive.csv', co_channel = true }"
             "simulation { policy = policy.hindsight {} } %s",
             scripted ? "cell { levels = { { 0, -300 } } }" : "");
    ck_assert_double_gt(number("SELECT handovers FROM summary WHERE run = 1"), 10);
    ck_assert_double_eq_tol(number(WORTH, 20.0, 1), number(WORTH, 20.0, 2), 1e-3);
}

static const char town[] =
    "local a = carrier { shadowing = shadowing.map { decorrelation_m = 20 }, pathloss = "
    "pathloss.umi {} }\n"
    "local b = carrier { rat = 'nr', freq_mhz = 3500, bandwidth_mhz = 20, shadowing = "
    "shadowing.map {}, pathloss = pathloss.umi {} }\n"
    "for i = 0, 7 do cell { carrier = i %% 3 == 0 and b or a, x_m = i %% 4 * 150, y_m = i // 4 * "
    "150, z_m = 10 } end\n"
    "placement.uniform { count = 2, files_route = true, mobility = mobility.random_waypoint { "
    "speed_mps = 25 }, %s }\n"
    "link_failure { enabled = false } measurement { period_ms = 80, gaps = false } %s\n"
    "simulation { duration_s = 20, seed = %d, policy = %s }";

LONG_TEST_EACH(no_policy_beats_hindsight, 12)
{
    struct ho_rng rng = ho_rng(_i, "test", 0, 0);
    double price_mbit = _i % 3 * ho_between(&rng, 0, 10);
    const char *kind = format("handover { kind = '%s' }",
                              (const char *[]){ "basic", "rachless", "daps", "basic" }[_i % 4]);
    const char *const policies[] = {
        format("policy.hindsight { price_mbit = %.17g, " PLAIN " }", price_mbit),
        format("policy.hindsight { price_mbit = %.17g }", price_mbit + 0.5),
        format("policy.a3 { ttt_ms = %g, offset_db = 0, hysteresis_db = 1 }",
               ho_between(&rng, 0, 300)),
        format("policy.rate { lead_mbps = %g }", ho_between(&rng, 0, 10)),
        format("policy.foresight { price_mbit = %g, map_episodes = 2, rounds = 5 }",
               price_mbit + 0.01),
        "policy.strongest {}",
        "policy.none {}",
    };

    for (int i = 0; i < HO_COUNT(policies); i++) {
        play_with((struct ho_run_options){ .text = format(town, "", kind, _i, policies[i]) },
                  HO_LEVEL_SUMMARY);
        /* Two UEs share the price, since the rate is their mean. */
        ck_assert_double_le(number(WORTH, price_mbit / 2, i + 1),
                            number(WORTH, price_mbit / 2, 1) + 1e-3);
    }
    ck_assert_double_eq(number(EXACT), 1);
}

static const char *const upsets[][2] = {
    { "traffic = traffic.full_buffer {}",
      "for _ = 1, 9 do ue { traffic = traffic.full_buffer {} } end" },
    { "", "handover { kind = 'ltm' }" },
    { "", "handover { execution_ms = distribution.uniform { min_ms = 20, max_ms = 200 } }" },
    { "", "local extra = cell { carrier = a, x_m = 9000 } at(5, function() extra:off() end)" },
    { "", "cell { carrier = carrier { interference = 'load' } }" },
};

TEST_EACH(elsewhere_hindsight_says_that_it_is_an_estimate, HO_COUNT(upsets))
{
    play(town, upsets[_i][0], upsets[_i][1], 1, "policy.hindsight { price_mbit = 1, " PLAIN " }");
    ck_assert_double_eq(number(EXACT), 0);
    assert_contains(rows("SELECT text FROM notes"), "only an estimate");
}

TEST(a_stay_that_is_too_long_to_plan_is_refused)
{
    assert_contains(
        refusal("cell {} ue { stop_s = 5 } ue { start_s = 9 } measurement { sample_ms = 10 }"
                "simulation { duration_s = 100010, policy = 'hindsight' }"),
        "100001 s for UE 2, which is more than the limit of 10000000 samples");
}
