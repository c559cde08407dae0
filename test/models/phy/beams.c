/* Arrays, panels, and the beams that serve and interfere, against closed forms. */
#include "test/models/models.h"

/* Without path loss, a cell of 0 dBm has its antenna's gain as its RSRP. */
#define NO_LOSS                                                                                 \
    "rat = 'mmwave', rsrp = 'wideband', pathloss = pathloss.log_distance { loss_at_1m_db = 0, " \
    "exponent = 0 }"
#define ISOTROPIC "gain_dbi = 0, max_attenuation_db = 0"
#define LATEST " WHERE run = (SELECT max(run) FROM runs)"
#define RADIANS (M_PI / 180)

/* As the sum of the elements' phasors, with the sine of the angle from the beam's axis. */
static double factor(int elements, double spacing, double sine)
{
    double re = 0, im = 0;

    for (int n = 0; n < elements; n++) {
        re += cos(2 * M_PI * spacing * n * sine);
        im += sin(2 * M_PI * spacing * n * sine);
    }
    return (re * re + im * im) / elements;
}

static double gain_dbi(const char *array, double bearing_deg, double elevation_deg)
{
    double ground_m = 100 * cos(elevation_deg * RADIANS);

    play("carrier { " NO_LOSS " } cell { power_dbm = 0, z_m = 200, azimuth_deg = 0, %s }"
         "ue { x_m = %.17g, y_m = %.17g, z_m = %.17g }" OBSERVE(40, 0),
         array, ground_m * sin(bearing_deg * RADIANS), ground_m * cos(bearing_deg * RADIANS),
         200 + 100 * sin(elevation_deg * RADIANS));
    return number("SELECT rsrp_dbm FROM samples" LATEST);
}

TEST(a_column_of_eight_has_its_peak_and_first_null)
{
    const char *column =
        "antenna = antenna.array { rows = 8, columns = 1, beam_rows = 1, " ISOTROPIC " }";

    ck_assert_double_eq_tol(gain_dbi(column, 0, 0), 9.03, 0.005);
    ck_assert_double_lt(gain_dbi(column, 0, -14.48), -35);
    ck_assert_double_gt(gain_dbi(column, 0, -14), -25);
    ck_assert_double_gt(gain_dbi(column, 0, -15), -25);
}

/* TR 38.901, table 7.8-1: the element does not tilt. */
TEST(the_calibration_sector_peaks_along_its_tilt)
{
    ck_assert_double_eq_tol(
        gain_dbi(
            "downtilt_deg = 12, antenna = antenna.array { rows = 10, columns = 1, beam_rows = 1 }",
            0, -12),
        18 - 12 * pow(12.0 / 65, 2), 0.01);
}

/* All 32 beams of a 4 by 8 array, the strongest first. */
static int all_beams(double bearing_deg, double elevation_deg, double dbi[32])
{
    double reach = sin(60 * RADIANS),
           element_dbi = 8 - 12 * (pow(bearing_deg / 65, 2) + pow(elevation_deg / 65, 2));
    int best = 0;

    for (int b = 0; b < 32; b++) {
        int row = b / 8;

        dbi[b] = element_dbi +
                 10 * log10(factor(4, 0.5,
                                   -sin(elevation_deg * RADIANS) - reach * ((row + 0.5) / 2 - 1)) *
                            factor(8, 0.5,
                                   cos(elevation_deg * RADIANS) * sin(bearing_deg * RADIANS) -
                                       reach * ((b % 8 + 0.5) / 4 - 1)));
        best = dbi[b] > dbi[best] ? b : best;
    }
    return best;
}

TEST_EACH(the_best_beam_is_that_of_a_search_of_all, 12)
{
    double bearing_deg = -58 + 10.3 * _i, elevation_deg = 41 - 17.9 * (_i % 6), dbi[32];
    int best = all_beams(bearing_deg, elevation_deg, dbi);

    ck_assert_double_eq_tol(
        gain_dbi("antenna = antenna.array { rows = 4 }", bearing_deg, elevation_deg), dbi[best],
        0.02);
    ck_assert_double_eq(number("SELECT beam FROM samples"), best + 1);
    ck_assert_double_eq(number("SELECT count(*) FROM l1_reports"), 4);
    for (int rank = 0; rank < 4; rank++)
        ck_assert_double_eq_tol(
            number("SELECT l1_rsrp_dbm FROM l1_reports LIMIT 1 OFFSET %d", rank),
            dbi[(int)number("SELECT beam - 1 FROM l1_reports LIMIT 1 OFFSET %d", rank)], 0.05);
}

TEST(an_array_s_quality_is_the_mean_of_its_strongest_beams)
{
    double dbi[32], second_dbi = -INFINITY;
    int best = all_beams(20, -5, dbi);

    for (int b = 0; b < 32; b++)
        second_dbi = b == best ? second_dbi : fmax(second_dbi, dbi[b]);
    gain_dbi("antenna = antenna.array { rows = 4 } } measurement { beams_to_average = 2, "
             "beam_threshold_dbm = -100",
             20, -5);
    ck_assert_double_eq_tol(number("SELECT raw_dbm FROM measurements"),
                            10 * log10((to_mw(dbi[best]) + to_mw(second_dbi)) / 2), 0.02);
}

/* The cell lies 14.48 degrees off the axis of the right-hand panel, on that of a beam. */
TEST(a_panel_has_the_gain_of_four_elements)
{
    play("carrier { " NO_LOSS " } cell { power_dbm = 0, x_m = 100, z_m = 1.5 }"
         "ue { panels = 2, heading_deg = -14.48 }" OBSERVE(40, 0));
    ck_assert_double_eq_tol(number("SELECT rsrp_dbm FROM samples"),
                            5 + 10 * log10(4) - 12 * pow(14.48 / 90, 2), 0.01);
}

/* Against its mean on the best beams, with the same turning. */
TEST(a_ue_that_turns_outruns_its_sweep)
{
    double sinr_db[3];

    for (int i = 0; i < 3; i++) {
        play_totals(
            "carrier { rat = 'mmwave' } cell { x_m = 100 } ue { panels = 2, turn_deg_per_s = 90 }"
            "measurement { sample_ms = 10 } link_failure { enabled = false } beam_management { %s "
            "} simulation { duration_s = 8 }",
            (const char *[]){ "ideal = true", "l1_window_ms = 0", "" }[i]);
        sinr_db[i] = number("SELECT mean_sinr_db FROM ues" LATEST);
    }
    ck_assert_double_eq_tol(sinr_db[1], sinr_db[0], 0.01);
    ck_assert_double_lt(sinr_db[2], sinr_db[0] - 3);
}

#define PASSING                                                                          \
    "carrier { " NO_LOSS                                                                 \
    " } cell { power_dbm = 0, z_m = 1.5, azimuth_deg = 0, antenna = antenna.beams {} }"  \
    "phone = ue { mobility = mobility.linear { x_m = -10.05, y_m = 100, vx_mps = 10 } }" \
    "measurement { sample_ms = 10 } simulation { duration_s = 2 }"

/* The UE crosses from beam 4 to 5 at 1005 ms. Of the window's six samples most are past that from
 * 1040 ms, when a report is due too. */
TEST(a_switch_follows_half_the_window_a_report_and_its_delay)
{
    play(PASSING "beam_management { report_period_ms = 40 }");
    ck_assert_str_eq(rows("SELECT t_ms, from_beam, to_beam, cause FROM beam_switches"),
                     "1044|4|5|report");

    double off_deg = atan(0.35 / 100) / RADIANS;

    ck_assert_double_eq_tol(number("SELECT gain_db FROM beam_switches"),
                            12 * (pow(7.5 + off_deg, 2) - pow(7.5 - off_deg, 2)) / 225, 0.005);
    play(PASSING "beam_management { ideal = true }");
    ck_assert_str_eq(rows("SELECT t_ms, cause FROM beam_switches" LATEST), "1010|ideal");
}

TEST(a_chosen_beam_serves_until_it_is_released)
{
    play(PASSING
         "at(0.1, function() phone:set_beam(3) end) at(1.5, function() phone:set_beam(nil) end)");
    ck_assert_str_eq(rows("SELECT t_ms, to_beam, cause FROM beam_switches"),
                     "104|3|policy; 1524|5|report");
}

TEST(choosing_the_same_again_delays_no_switch)
{
    play(PASSING
         "at(0.1, function() phone:set_beam(3) end) at(0.102, function() phone:set_beam(3) end)"
         "at(1.5, function() phone:set_beam(nil) end) at(1.522, function() phone:set_beam(nil) "
         "end)");
    ck_assert_str_eq(rows("SELECT t_ms, to_beam FROM beam_switches"), "104|3; 1524|5");
}

/* The beams' L1 means are alike at the crossing, and below the mean of the best at each sample. */
TEST(one_beam_stands_for_a_whole_period)
{
    double sum_mw = 0;

    play(PASSING "measurement { period_ms = 100 }");
    for (int ms = 1000; ms < 1100; ms += 10)
        sum_mw += to_mw(23 - 12 * pow((atan((ms / 100.0 - 10.05) / 100) / RADIANS - 7.5) / 15, 2));
    ck_assert_double_eq_tol(number("SELECT raw_dbm FROM measurements WHERE t_ms = 1100"),
                            10 * log10(sum_mw / 10), 0.002);
}

/* The victim's cell is isotropic, with the peak level of the other. That one has a UE on the beam
 * that points at the victim, and another two beams away, at the floor of 30 dB. */
#define TWO_CELLS(interference, near, far)                                                        \
    "carrier { " NO_LOSS ", interference = '" interference "', min_load = 0, duplex = 'fdd' }"    \
    "a = cell { power_dbm = 23, y_m = 200, z_m = 1.5 }"                                           \
    "b = cell { power_dbm = 0, z_m = 1.5, azimuth_deg = 7.5, antenna = antenna.beams {} }"        \
    "ue { cell = a, y_m = 100, receive_antennas = 1, traffic = traffic.cbr { interval_ms = 1 } }" \
    "ue { cell = b, y_m = 50, " near " } ue { cell = b, x_m = 50, y_m = 86.6, " far               \
    " }" OBSERVE(40, 1)

TEST(a_cell_interferes_with_the_mean_of_its_ues_beams)
{
    play(TWO_CELLS("full", "", ""));
    ck_assert_double_eq_tol(number("SELECT mean_sinr_db FROM ues WHERE ue = 1"),
                            -10 * log10((1 + 1e-3) / 2), 0.01);
}

TEST_EACH(in_a_slot_it_interferes_with_the_beam_that_it_sends_on, 2)
{
    const char *busy = "traffic = traffic.cbr { bytes = 1500, interval_ms = 0.01 }";

    play_with((struct ho_run_options){ .text = format(TWO_CELLS("load", "%s", "%s"), _i ? "" : busy,
                                                      _i ? busy : "") },
              HO_LEVEL_SLOTS);
    ck_assert_double_eq_tol(number("SELECT avg(sinr_db) FROM transmissions WHERE ue = 1 AND "
                                   "direction = 'downlink' AND t_ms > 500"),
                            _i ? 30 : 0, 0.05);
}

/* The other cell's UE is as strong as the cell's own, and lies on its beam or 30 dB off it. */
TEST_EACH(a_cell_hears_interference_through_the_beam_that_it_receives_on, 2)
{
    play_with(
        (struct ho_run_options){
            .text = format(
                "carrier { " NO_LOSS ", duplex = 'fdd', resource_blocks = 1 } uplink { p0_dbm = "
                "100, receive_antennas = 1 }"
                "a = cell { y_m = 200, z_m = 1.5, power_dbm = 100 } b = cell { z_m = 1.5, "
                "power_dbm = 77, azimuth_deg = 7.5, antenna = antenna.beams {} }"
                "local busy = traffic.cbr { direction = 'uplink', bytes = 1500, interval_ms = 1 }"
                "ue { cell = a, y_m = 100, traffic = busy } ue { cell = b, x_m = %g, y_m = "
                "86.6025, traffic = busy }" OBSERVE(40, 0.3),
                _i ? 50.0 : 0.0) },
        HO_LEVEL_SLOTS);
    ck_assert_double_eq_tol(
        number("SELECT min(sinr_db) FROM transmissions WHERE ue = 2 AND direction = 'uplink'"),
        _i ? 30 : 0, 0.05);
}
