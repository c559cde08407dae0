#include "test/models/models.h"

#define STEP "cell { levels = { { 1.1, -90 }, { 1.1, -70 } } } ue {} simulation { duration_s = 3 }"

/* The window [1000, 1200) has three samples at -90 dBm and two at -70. */
TEST(l1_averages_the_samples_before_the_tick)
{
    play(STEP "measurement {}");
    play(STEP "measurement { average = 'db' }");
    ck_assert_double_eq_tol(
        number("SELECT raw_dbm FROM measurements WHERE run = 1 AND t_ms = 1200"),
        10 * log10((3 * to_mw(-90) + 2 * to_mw(-70)) / 5), 1e-4);
    ck_assert_str_eq(rows("SELECT t_ms, raw_dbm FROM measurements WHERE run = 2 AND t_ms IN (0, "
                          "200, 1200, 1400)"),
                     "200|-90; 1200|-82; 1400|-70");
}

static const int timings_ms[][2] = { { 5, 200 }, { 30, 200 }, { 1, 70 }, { 40, 50 } };

/* On a ramp of 10 dB a second, the mean level is the level at the mean time of the samples. */
TEST_EACH(every_sample_is_in_exactly_one_window, HO_COUNT(timings_ms))
{
    int sample = timings_ms[_i][0], period = timings_ms[_i][1];

    play("cell { levels = { { 0, -100 }, { 3, -70 } } } ue {} simulation { duration_s = 2 }"
         "measurement { sample_ms = %d, period_ms = %d, average = 'db' }",
         sample, period);
    for (int t = period; t <= 2000; t += period) {
        int first = (t - period + sample - 1) / sample * sample, last = (t - 1) / sample * sample;

        ck_assert_double_eq_tol(number("SELECT raw_dbm FROM measurements WHERE t_ms = %d", t),
                                -100 + (first + last) / 200.0, 1e-4);
    }
}

static const int periods_ms[] = { 10, 40, 200 }, ks[] = { 0, 1, 4, 8 };

/* 400 ms of a step leave (1 - 2^(-k/4))^2 of it, whatever the period. */
TEST_EACH(l3_has_the_same_time_constant_at_any_period, HO_COUNT(periods_ms) * HO_COUNT(ks))
{
    int period = periods_ms[_i % HO_COUNT(periods_ms)], k = ks[_i / HO_COUNT(periods_ms)];

    play("cell { levels = { { 1.001, -90 }, { 1.001, -70 } } } ue {} simulation { duration_s = 2 }"
         "measurement { sample_ms = %d, period_ms = %d, filter_k = %d }",
         period, period, k);
    ck_assert_double_eq(number("SELECT filtered_dbm FROM measurements WHERE t_ms = 0"), -90);
    ck_assert_double_eq_tol(number("SELECT filtered_dbm FROM measurements WHERE t_ms = 1400"),
                            -70 - 20 * pow(1 - pow(2, -k / 4.0), 2), 1e-3);
}

/* The filter, with a = 1/2, keeps a / (2 - a) of the variance of independent errors. */
TEST(the_error_is_drawn_once_a_period_and_for_each_cell)
{
    play("for _ = 1, 2 do cell { levels = { { 0, -80 } } } end ue {} measurement { error_db = 2 }"
         "simulation { duration_s = 1000, policy = policy.none {} }");
    assert_within_error(number("SELECT avg(pow(raw_dbm + 80, 2)) FROM measurements"), 4,
                        4 * sqrt(2 / 1e4));
    assert_within_error(number("SELECT avg(pow(filtered_dbm + 80, 2)) FROM measurements"), 4 / 3.0,
                        4 / 3.0 * sqrt(2 / 1e4 * 5 / 3));
    assert_within_error(number("SELECT avg(s * s) FROM (SELECT sum(raw_dbm + 80) AS s FROM "
                               "measurements GROUP BY t_ms)"),
                        8, 8 * sqrt(2 / 5e3));
}

/* TS 38.331, 5.5.3.2: in FR2 the coefficient refers to 480 ms, so that long leaves half of a step.
 */
TEST(in_fr2_the_filter_refers_to_its_longer_measurement_period)
{
    play("carrier { rat = 'mmwave' } cell { levels = { { 1.001, -90 }, { 1.001, -70 } } } ue {}"
         "measurement { period_ms = 40 } simulation { duration_s = 2 }");
    ck_assert_double_eq_tol(number("SELECT filtered_dbm FROM measurements WHERE t_ms = 1480"), -80,
                            1e-3);
}

/* TS 36.214, 5.1.3. The idle cell fills 2 subcarriers and a tenth of the other 10. */
TEST(all_cells_of_a_channel_share_one_rssi)
{
    play("carrier { interference = 'load' }"
         "local idle, busy = cell { levels = { { 0, -80 } } }, cell { levels = { { 0, -83 } } }"
         "local phone = ue { cell = idle } ue { cell = busy, traffic = traffic.full_buffer {} }"
         "simulation { duration_s = 5, policy = policy.lua { decide = function(r)"
         "  if r.ue == phone and r.t_ms == 5000 then"
         "    metric('idle', r.serving.rsrq_db) metric('busy', r.neighbours[1].rsrq_db) end end } "
         "}");

    double rssi_dbm = 10 * log10(3 * to_mw(-80) + 12 * (to_mw(-83) + to_mw(NOISE_DBM)));

    ck_assert_double_eq_tol(number("SELECT value FROM metrics WHERE name = 'idle'"), -80 - rssi_dbm,
                            0.01);
    ck_assert_double_eq_tol(number("SELECT value FROM metrics WHERE name = 'busy'"), -83 - rssi_dbm,
                            0.01);
}
