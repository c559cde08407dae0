#include "models/phy/coverage.h"
#include "test/harness.h"

/* A row of 37 points, which is no whole number of blocks, and a second one 50 m north. */
static struct ho_coverage coverage_of(int slot, const char *text)
{
    struct ho_error error = { 0 };
    struct ho_run *run =
        ho_run_open(&(struct ho_run_options){ .path = "test.lua", .text = text }, &error);

    ck_assert_msg(run, "%s", error.message);

    struct ho_coverage coverage = { .grid = { -100, 20, 50, 37, 2 },
                                    .carrier = &run->network.scenario.layers.at[0]->carrier,
                                    .height_m = 10,
                                    .receive_antennas = 2 };

    ho_coverage_compute(&run->network.radio, &coverage);
    for (int m = 0; m < HO_COVERAGE_MAPS; m++) {
        static float kept[2][HO_COVERAGE_MAPS][2 * 37];

        coverage.maps[m].values = memcpy(kept[slot][m], coverage.maps[m].values, sizeof kept[0][0]);
    }
    ho_run_close(run);
    return coverage;
}

static const char *const channels[] = {
    "pathloss = pathloss.uma {}, shadowing = shadowing.map {}",
    "interference_db = -4, pathloss = pathloss.lua { loss_db = function(link)"
    " return 30 + 35 * math.log(link.distance_m, 10) + link.y_m / 10 end }",
};

#define CELLS                                                                           \
    "carrier { %s } cell { x_m = 40, y_m = -30 } cell { x_m = 700, azimuth_deg = 270 }" \
    "cell { x_m = 700, azimuth_deg = 90, channel = 1 } cell { x_m = 1500, y_m = 200 }"  \
    "simulation { duration_s = 0 }"

TEST_EACH(a_point_has_what_a_ue_there_samples, HO_COUNT(channels))
{
    struct ho_coverage coverage = coverage_of(0, format(CELLS, channels[_i]));
    static const char *const columns[] = { "cell", "rsrp_dbm", "sinr_db" };

    play(CELLS "for y = 20, 70, 50 do for x = -100, 1700, 50 do ue { x_m = x, y_m = y, z_m = 10 } "
               "end end",
         channels[_i]);
    ck_assert_double_eq(number("SELECT count(DISTINCT cell) FROM samples"), 4);
    for (int point = 0; point < 2 * 37; point++)
        for (int m = 0; m < HO_COVERAGE_MAPS; m++)
            ck_assert_double_eq_tol(
                coverage.maps[m].values[point],
                number("SELECT %s FROM samples WHERE ue = %d", columns[m], point + 1), 0.02);
}

TEST(fading_is_left_out)
{
    struct ho_coverage plain = coverage_of(0, format(CELLS, ""));
    struct ho_coverage faded = coverage_of(1, format(CELLS, "fading = fading.rayleigh {}"));

    ck_assert_mem_eq(plain.maps[HO_COVERAGE_RSRP_DBM].values,
                     faded.maps[HO_COVERAGE_RSRP_DBM].values, sizeof(float[2][37]));
}
