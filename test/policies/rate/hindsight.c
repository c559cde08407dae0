#include "test/harness.h"

enum { CELLS = 3, SAMPLES = 40, SAMPLE_MS = 100, GRID_MS = 50, END_MS = SAMPLES * SAMPLE_MS };

#define WORTH \
    "SELECT mean_rate_mbps * duration_s - %g * (handovers + failures) FROM summary WHERE run = %d"
#define PLAIN "no_data_mbit_per_s = 0, ping_pong_mbit = 0"
#define EXACT "SELECT value FROM metrics WHERE name = 'hindsight_exact'"

struct small {
    double mbps[CELLS][SAMPLES], price_mbit;
    int preparation_ms, execution_ms;
    bool known[CELLS][END_MS / GRID_MS];
    double best_mbit[CELLS][END_MS / GRID_MS];
};

static double data_mbit(const struct small *world, int cell, int from_ms, int to_ms)
{
    double sum = 0;

    for (int t_ms = from_ms; t_ms < to_ms && t_ms < END_MS; t_ms += GRID_MS)
        sum += world->mbps[cell][t_ms / SAMPLE_MS] * GRID_MS / 1000;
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
TEST_EACH(hindsight_equals_brute_force, 24)
{
    struct ho_rng rng = ho_rng(_i, "test", 0, 0);
    struct small world = { .price_mbit = ho_between(&rng, 0, 0.6),
                           .preparation_ms = GRID_MS * (_i % 3),
                           .execution_ms = GRID_MS * (1 + _i / 3 % 2) };
    const char *cells = "";

    for (int c = 0; c < CELLS; c++) {
        cells = format("%s cell { channel = %d, levels = {", cells, c);
        for (int k = 0; k < SAMPLES; k++) {
            bool silent = _i >= 12 && (k + 5 * c + _i) % 37 > 4 + _i % 7;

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
         "simulation { duration_s = %g, policy = policy.hindsight { price_mbit = %.17g, " PLAIN
         " } }",
         cells, SAMPLE_MS, world.preparation_ms, world.execution_ms, END_MS / 1000.0,
         world.price_mbit);
    ck_assert_double_eq_tol(number(WORTH, world.price_mbit, 1), brute_force(&world, 0, 0), 1e-5);
    ck_assert_double_eq(number(EXACT), 1);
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
