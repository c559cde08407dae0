#include "policies/papers/dense/window.h"

#include "test/harness.h"

static struct ho_sim sim;
static struct ho_history history;
static struct ho_report report;
static float record[HO_WINDOW_STEPS][HO_WINDOW_FEATURES];

/* Even cells are small, and each serves ten times its id. */
static struct ho_cell_facts cell_facts(struct ho_host *host, int id)
{
    return (struct ho_cell_facts){ .power_dbm = id % 2 ? 46 : 33, .served = 10 * id };
}

static enum ho_traffic_class traffic_class(struct ho_host *host, int ue)
{
    return HO_URLLC;
}

static void *memory(struct ho_host *host, int ue)
{
    return &history;
}

static struct ho_host host = { &sim, .cell = cell_facts, .traffic_class = traffic_class,
                               .memory = memory };

static void join(double ms)
{
    sim.queue.now = ho_ms(ms);
    ho_window_connect(NULL, &host, 1, 1);
}

/* Cells and their RSRP in turn, the serving one first. */
#define HEAR(ms, ...) hear(ms, (const float[20]){ __VA_ARGS__ })

static bool hear(double ms, const float *cells)
{
    report = (struct ho_report){ ho_ms(ms), 1, .velocity_mps = { 3, 4, 0 }, .count = -1 };
    for (; *cells; cells += 2, report.count++)
        *(report.count < 0 ? &report.serving : &report.neighbours[report.count]) =
            (struct ho_reading){ (int)*cells,
                                 { cells[1], -12, cells[1] + 95 },
                                 .load = *cells / 16 };

    bool consulted = ho_window_add(&host, &report);

    ho_window_record(&host, &report, HO_WINDOW_STEPS, *record);
    return consulted;
}

TEST(a_step_has_the_papers_features)
{
    static const float expected[HO_WINDOW_FEATURES] = {
        -90, -78, 6,  2, -5, -12, -12, -12, 0.0625F, 0.25F, 0.1875F,
        10,  40,  30, 0, 1,  0,   5,   10,  0,       1,     0,
    };

    join(0);
    HEAR(100, 1, -90, 4, -88, 3, -95, 2, -99);
    for (int t = 0; t < HO_WINDOW_STEPS; t++)
        ck_assert_mem_eq(record[t], expected, sizeof expected);
}

TEST(a_policy_is_consulted_near_a_neighbour_once_a_step_and_not_just_after_a_handover)
{
    join(0);
    ck_assert(HEAR(0, 1, -90, 2, -96));
    ck_assert(!HEAR(40, 1, -90, 2, -80));
    ck_assert(!HEAR(100, 1, -90, 2, -96.5F));
    ck_assert(!HEAR(200, 1, -90));
    join(300);
    ck_assert(!HEAR(499, 2, -90, 1, -80));
    ck_assert(HEAR(500, 2, -90, 1, -80));
}

TEST(the_past_is_that_of_todays_cells)
{
    join(0);
    HEAR(100, 1, -90, 2, -80);
    join(150);
    HEAR(400, 2, -81, 1, -93);
    ck_assert_float_eq(record[15][HO_F_BEST_MARGIN], -12);
    ck_assert_float_eq(record[15][HO_F_SINCE_HANDOVER], 0.25);
    ck_assert_float_eq(record[14][HO_F_RSRP], -80);
    ck_assert_float_eq(record[14][HO_F_BEST_MARGIN], -10);
    ck_assert_float_eq(record[14][HO_F_SINCE_HANDOVER], 10);
}

TEST_EACH(a_step_holds_the_first_report_in_it_or_else_the_last_before, 5)
{
    int period_ms = (int[]){ 40, 100, 200, 480, 5000 }[_i];

    for (int n = 0; n <= 50; n++)
        HEAR(n * period_ms, 1, (float)-n);
    for (int t = 0; t < HO_WINDOW_STEPS; t++) {
        int from_ms = (50 * period_ms / 100 - 15 + t) * 100;
        int first = (from_ms + period_ms - 1) / period_ms;

        ck_assert_float_eq(record[t][HO_F_RSRP], -(first - (first * period_ms >= from_ms + 100)));
    }
}

TEST(a_cell_that_was_not_listed_was_no_stronger_than_a_full_list)
{
    HEAR(0, 1, -90, 2, -91, 3, -92, 4, -93, 5, -94, 6, -95, 7, -96, 8, -97, 9, -98);
    HEAR(100, 1, -90, 2, -91);
    HEAR(200, 1, -90, 10, -85);
    ck_assert_float_eq(record[14][HO_F_BEST_MARGIN], 5);
    ck_assert_float_eq(record[13][HO_F_BEST_MARGIN], -8);
}

TEST(a_record_is_finite_without_a_signal_or_a_neighbour)
{
    HEAR(0, 1, NAN);
    HEAR(100, 1, -INFINITY, 2, -70);
    for (int t = 0; t < HO_WINDOW_STEPS; t++)
        for (int f = 0; f < HO_WINDOW_FEATURES; f++)
            ck_assert(isfinite(record[t][f]));
}
