#include "test/harness.h"

#define STILL "ue { x_m = 50, receive_antennas = 1 } simulation { duration_s = 0 }"

TEST(a_building_is_a_closed_polygon)
{
    play("cell {} buildings { boxes = { {10, 20, 30, 45.5, 12} } }" STILL);
    ck_assert_double_eq(number("SELECT count(*) FROM buildings WHERE height_m = 12 AND outline = "
                               "'POLYGON((10.0 20.0,30.0 20.0,30.0 45.5,10.0 45.5,10.0 20.0))'"),
                        1);
}

TEST(of_too_many_buildings_the_nearest_are_kept)
{
    play("local boxes = {} for i = 1, 13000 do boxes[i] = { 13010 - i, 5, 13010.5 - i, 6 } end "
         "cell {} buildings { boxes = boxes }" STILL);
    ck_assert_double_eq(number("SELECT count(*) FROM buildings WHERE total = 13000"), 50000. / 4);
    ck_assert_double_eq(number("SELECT min(building) FROM buildings"), 501);
}

/* In free space, the level plus 20 log(distance) is the same everywhere. */
TEST(coverage_falls_as_in_free_space_from_what_a_ue_samples)
{
    play("cell { z_m = 30 }" STILL);

    double at_1m_dbm =
        number("SELECT rsrp_dbm + 10 * log10(x_m * x_m + pow(30 - z_m, 2)) FROM samples");

    ck_assert_double_ge(number("SELECT count(*) FROM coverage"), 250);
    ck_assert_double_lt(number("SELECT max(abs(rsrp_dbm + 10 * log10(x_m * x_m + y_m * y_m + "
                               "28.5 * 28.5) - %f)) FROM coverage",
                               at_1m_dbm),
                        0.02);
}

TEST_EACH(coverage_is_bounded_in_any_layout, 2)
{
    play("for i = 1, 200 do cell { x_m = 1000 * i, y_m = %s } end " STILL,
         _i ? "0" : "1e4 * (i % 20)");
    ck_assert_double_gt(number("SELECT count(*) FROM coverage"), 5000);
    ck_assert_double_lt(number("SELECT count(*) FROM coverage"), 15000);
}

TEST(a_loss_in_lua_is_not_asked_about_other_places)
{
    play("carrier { pathloss = pathloss.lua { loss_db = function(link) "
         "if link.y_m ~= 0 then error('off the road') end return 90 end } } cell {}" STILL);
    ck_assert_double_eq(number("SELECT count(*) FROM coverage"), 0);
}
