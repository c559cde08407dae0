#include "test/models/models.h"

#define ONE_CELL "cell { levels = { { 0, -80 } } } "
#define SQUARE "area.rectangle { x_max_m = 100, y_max_m = 100 }"
#define CENTRAL "abs(x_m - 50) < 25 AND abs(y_m - 50) < 25"

enum { CROWD = 5000 };

static const char *place_at(double t_s)
{
    return rows(
        "SELECT round(x_m, 1) + 0, round(y_m, 1) + 0, round(z_m, 1) FROM samples WHERE t_ms = %g",
        1000 * t_s);
}

/* A crowd, seen at 0, 25 and 50 s. */
static void roam(const char *area, const char *mobility)
{
    play(ONE_CELL
         "placement.uniform { count = %d, area = %s, mobility = mobility.%s }" OBSERVE(25000, 50),
         CROWD, area, mobility);
}

static void assert_steady_share(const char *condition, double share)
{
    for (int t_ms = 0; t_ms <= 50000; t_ms += 25000)
        assert_within_error(number("SELECT avg(%s) FROM samples WHERE t_ms = %d", condition, t_ms),
                            share, share_error(share, CROWD));
}

TEST(linear_and_fixed_start_where_they_or_the_ue_say)
{
    play(ONE_CELL
         "ue { x_m = 1, y_m = 2, mobility = mobility.linear { y_m = 5, vx_mps = 3, vy_mps = -4, "
         "vz_mps = 12 } }"
         "ue { x_m = 1, y_m = 2, mobility = mobility.fixed { z_m = 9 } }" OBSERVE(1000, 2));
    ck_assert_str_eq(place_at(2), "7|-3|25.5; 1|2|9");
    ck_assert_str_eq(rows("SELECT distance_m FROM ues"), "26; 0");
}

TEST(waypoints_wait_travel_jump_and_stop)
{
    play(ONE_CELL
         "ue { mobility = mobility.waypoints { points = { { 2, 10, 0, 5 }, { 4, 40, 40, 5 },"
         " { 4, 100, 0, 5 }, { 6, 100, 0, 25 } } } }" OBSERVE(1000, 8));
    ck_assert_str_eq(place_at(1), "10|0|5");
    ck_assert_str_eq(place_at(3), "25|20|5");
    ck_assert_str_eq(place_at(4), "100|0|5");
    ck_assert_str_eq(place_at(8), "100|0|25");
    ck_assert_double_eq(number("SELECT distance_m FROM ues"), 70);
}

/* The density 6x(1 - x) has the integral 3x^2 - 2x^3. */
TEST(random_waypoint_on_a_line_has_a_parabolic_density)
{
    roam("area.rectangle { x_max_m = 100, y_max_m = 0 }", "random_waypoint {}");
    assert_steady_share("x_m < 10", 0.028);
    assert_steady_share("x_m < 25", 0.15625);
    assert_steady_share("x_m < 70", 0.784);
}

TEST(random_waypoint_crowds_the_centre_of_a_square_from_the_start)
{
    roam(SQUARE, "random_waypoint {}");
    assert_steady_share(CENTRAL, 0.455);
}

/* Legs average 0.5214 of the side. A pause is at a uniform point. */
TEST(pauses_mix_in_a_uniform_crowd)
{
    double travel_s = 52.14 / 5, moving = travel_s / (travel_s + 15);

    roam(SQUARE, "random_waypoint { speed_mps = 5, min_pause_s = 0, max_pause_s = 30 }");
    assert_steady_share(CENTRAL, moving * 0.455 + (1 - moving) * 0.25);
}

static const double spans_s[] = { 0.01, 5, 20, 150 };

/* However short the run. No UE's mean speed varies more than that of an instant: by 5.2 m/s. */
LONG_TEST_EACH(random_waypoint_has_its_steady_mean_speed, 2 * HO_COUNT(spans_s))
{
    double speed_mps = 19 / log(20), travel_s = 52.14 / speed_mps, pause_s = _i % 2 * 10;

    play_totals(
        ONE_CELL
        "placement.uniform { count = %d, area = " SQUARE ", mobility ="
        " mobility.random_waypoint { min_speed_mps = 1, max_speed_mps = 20, max_pause_s = %g } }"
        "measurement { sample_ms = 1e4 } simulation { duration_s = %g }",
        CROWD, 2 * pause_s, spans_s[_i / 2]);
    assert_within_error(number("SELECT avg(distance_m) FROM ues") / spans_s[_i / 2],
                        speed_mps * travel_s / (travel_s + pause_s), 5.2 / sqrt(CROWD));
}

static const char *const wanderers[] = {
    "random_direction { speed_mps = 3 }",
    "random_direction { turn_s = 4 }",
};

TEST_EACH(random_direction_stays_uniform_in_a_square, HO_COUNT(wanderers))
{
    roam(SQUARE, wanderers[_i]);
    assert_steady_share(CENTRAL, 0.25);
    assert_steady_share("max(abs(x_m - 50), abs(y_m - 50)) > 45", 0.19);
    ck_assert_double_le(number("SELECT max(max(abs(x_m - 50), abs(y_m - 50))) FROM samples"), 50);
}

/* Speeds from 1 to 20 m/s have a deviation of 5.5 m/s. */
TEST_EACH(random_direction_keeps_its_mean_speed, HO_COUNT(spans_s))
{
    play_totals(ONE_CELL "placement.uniform { count = %d, area = " SQUARE
                         ", mobility = mobility.random_direction {} }"
                         "measurement { sample_ms = 1e4 } simulation { duration_s = %g }",
                CROWD, spans_s[_i]);
    assert_within_error(number("SELECT avg(distance_m) FROM ues") / spans_s[_i], 10.5,
                        5.5 / sqrt(CROWD));
}

TEST_EACH(random_direction_stays_uniform_in_a_disc, HO_COUNT(wanderers))
{
    roam("area.disc { radius_m = 100 }", wanderers[_i]);
    assert_steady_share("x_m * x_m + y_m * y_m < 50 * 50", 0.25);
    assert_steady_share("x_m * x_m + y_m * y_m > 90 * 90", 0.19);
}

static const char *const outside[] = { "x_m = -50, y_m = 50", "x_m = 50, y_m = 150",
                                       "x_m = 900, y_m = -1" };

TEST_EACH(a_wanderer_placed_outside_starts_inside, HO_COUNT(outside))
{
    play(ONE_CELL "ue { %s, mobility = mobility.random_direction { area = " SQUARE
                  " } }" OBSERVE(1000, 100),
         outside[_i]);
    ck_assert_double_le(number("SELECT max(max(abs(x_m - 50), abs(y_m - 50))) FROM samples"), 50);
}

TEST_EACH(a_speed_of_zero_stands_still, 3)
{
    static const char *const still[] = { "random_waypoint { area = " SQUARE,
                                         "random_direction { area = " SQUARE,
                                         "sinusoidal { amplitude_m = 5, wavelength_m = 9" };

    play(ONE_CELL
         "ue { x_m = 3, y_m = 4, mobility = mobility.%s, speed_mps = 0 } }" OBSERVE(1000, 5),
         still[_i]);
    ck_assert_str_eq(place_at(5), "3|4|1.5");
}

/* The arc length of five cycles is 40.56 km, which takes 405.6 s. */
TEST(a_sine_curve_is_flown_at_its_speed)
{
    play(ONE_CELL "ue { mobility = mobility.sinusoidal { amplitude_m = 2000, wavelength_m = 1000,"
                  " speed_mps = 100 } }" OBSERVE(100, 410));
    ck_assert_double_eq_tol(number("SELECT min(t_ms) / 1000 FROM samples WHERE x_m >= 5000"), 405.6,
                            0.15);
    ck_assert_double_eq_tol(number("SELECT distance_m FROM ues"), 41000, 1e-3);
    ck_assert_double_lt(
        number("SELECT max(abs(y_m - 2000 * sin(2 * pi() * x_m / 1000))) FROM samples"), 0.02);
}

TEST(a_sine_curve_with_a_length_is_retraced)
{
    play(ONE_CELL "ue { mobility = mobility.sinusoidal { amplitude_m = 30, wavelength_m = 100,"
                  " speed_mps = 10, heading_deg = 0, length_m = 250 } }" OBSERVE(1000, 110));
    ck_assert_double_lt(number("SELECT x_m FROM samples WHERE t_ms = 1000"), 0);
    for (int t_s = 0; t_s < 25; t_s += 4) {
        ck_assert_str_eq(place_at(50 - t_s), place_at(t_s));
        ck_assert_str_eq(place_at(50 + t_s), place_at(t_s));
        ck_assert_str_eq(place_at(100 - t_s), place_at(t_s));
    }
}

TEST(a_flat_sine_curve_turns_at_the_end_of_a_chord)
{
    play(ONE_CELL "ue { mobility = mobility.sinusoidal { amplitude_m = 0, wavelength_m = 1024,"
                  " speed_mps = 1, length_m = 10 } }" OBSERVE(1000, 40));
    ck_assert_str_eq(place_at(13), "7|0|1.5");
    ck_assert_str_eq(place_at(24), "4|0|1.5");
}
