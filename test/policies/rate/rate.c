#include "policies/rate/rates.h"
#include "test/harness.h"

/* With this table a cell gives 1 bit/s/Hz from 0 dB, and 2 from 20 dB. Noise is at -104 dBm in 10
 * MHz. */
static void play_rates(const char *a, const char *b, const char *more, const char *policy)
{
    play("local function band(mhz) return carrier { bandwidth_mhz = mhz, rsrp = 'wideband', "
         "noise_figure_db = 0,\n"
         "  rate = rate.table { points = { { -30, 0.1 }, { 0, 1 }, { 20, 2 } } } } end\n"
         "local a, b = cell { carrier = band(10), levels = { %s } }, cell { carrier = band(40), "
         "levels = { %s } }\n"
         "%s measurement { sample_ms = 100, period_ms = 100, filter_k = 0, gaps = false }\n"
         "simulation { duration_s = 4, policy = policy.rate { %s } }",
         a, b, more, policy);
}

#define FIRST "SELECT report_ms, target FROM handovers WHERE ue = 1"
#define RISES "{ 1, -108 }, { 1, -90 }"

/* A gives 20 Mbit/s. B rises from 4 to 40, although its signal stays 20 dB weaker. After n reports
 * the smoothed rate is 40 - 36 exp(-n / 5), which passes 30 at the seventh. */
TEST(rate_moves_to_a_weaker_but_wider_cell_once_its_lead_has_built_up)
{
    play_rates("{ 0, -70 }", RISES, "ue { cell = a }", "lead_mbps = 10, filter_ms = 500");
    ck_assert_str_eq(rows(FIRST), "1600|2");
}

TEST(rate_needs_its_lead)
{
    play_rates("{ 0, -70 }", RISES, "ue { cell = a }", "lead_mbps = 20, filter_ms = 0");
    ck_assert_str_eq(rows(FIRST), "");
}

/* Beside n others that fill it, B offers 40 / (n + 1) against A's 20. */
TEST_EACH(a_full_buffer_weighs_the_load, 2)
{
    play_rates("{ 0, -70 }", RISES,
               format("ue { cell = a, traffic = traffic.full_buffer {} }\n"
                      "for _ = 1, %d do ue { cell = b, start_s = 0, traffic = traffic.fluid { "
                      "rate_mbps = 500 } } end\n"
                      "link_failure { enabled = false }",
                      2 * _i),
               "lead_mbps = 17, filter_ms = 0");
    ck_assert_str_eq(rows(FIRST), _i ? "" : "1000|2");
}

/* At -3 dB A is within 6 dB of Qout. */
TEST(a_weak_link_is_left_whatever_the_lead)
{
    play_rates("{ 2, -70 }, { 2, -107 }", "{ 0, -90 }", "ue { cell = a }", "lead_mbps = 1000");
    ck_assert_str_eq(rows(FIRST), "2000|2");
}

static void any_rates(struct ho_host *host, const int *cells, const float *sinr_db, float *mbps,
                      int count)
{
    for (int i = 0; i < count; i++)
        mbps[i] = 1;
}

static int no_secondaries(struct ho_host *host, int ue,
                          struct ho_secondary_reading cells[HO_MAX_SECONDARIES])
{
    return 0;
}

/* An adviser of foresight may be in a cell that a report leaves out. If that is only because the
 * list is full, the cell is taken to lose 4 dB a report: from 7 dB, it is below -2 at the third. */
TEST(a_cell_that_misses_a_full_list_is_not_at_once_taken_for_failing)
{
    struct ho_host host = { .qout_db = -8, .rates_mbps = any_rates, .secondaries = no_secondaries };
    struct ho_report report = { .serving = { 1, .value = { [HO_SINR] = 10 } },
                                .count = HO_MAX_NEIGHBOURS };
    struct ho_rates rates = { 0 };

    for (int i = 0; i < report.count; i++)
        report.neighbours[i] = (struct ho_reading){ 2 + i, .value = { [HO_SINR] = 7 } };
    for (int misses = 0; misses <= 3; misses++) {
        ho_rates_update(&rates, &host, &report, &(struct ho_rating){ 0, 6 }, &(double){ 0 }, 1);
        report.neighbours[0].cell = 20;

        int from = 0;

        while (rates.cells[from] != 2)
            from++;
        ck_assert_int_eq(rates.cells[ho_rates_follow(&rates, from, rates.serving, rates.mbps, 1,
                                                     HO_RESCUE_LEAD_DB)],
                         misses < 3 ? 2 : 1);
    }
}
