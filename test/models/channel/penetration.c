/* UEs in buildings and cars, against TR 38.901, 7.4.3. */
#include "test/models/models.h"

#define ONCE " simulation { duration_s = 0.001 } link_failure { enabled = false } "
#define FREE(freq_mhz) "carrier { rsrp = 'wideband', freq_mhz = " freq_mhz " } cell {} "
#define WALL(share, glass, f)                                               \
    "5 - 10 * log10(" share " * pow(10, -(" glass ") / 10.0) + (1 - " share \
    ") * pow(10, -(5 + 4 * " f ") / 10.0))"

/* Of each later UE, over the first. */
#define LOSSES \
    "SELECT (SELECT rsrp_dbm FROM samples WHERE ue = 1) - rsrp_dbm AS x FROM samples WHERE ue > 1"

static const struct {
    const char *indoor, *freq_mhz, *loss_db;
    double sigma_db;
} walls[] = {
    { "low_loss", "3500", "2 + " WALL("0.3", "2 + 0.2 * 3.5", "3.5"), 4.4 },
    { "low_loss", "28000", "2 + " WALL("0.3", "2 + 0.2 * 28", "28"), 4.4 },
    { "high_loss", "3500", "2 + " WALL("0.7", "23 + 0.3 * 3.5", "3.5"), 6.5 },
    { "high_loss", "28000", "2 + " WALL("0.7", "23 + 0.3 * 28", "28"), 6.5 },
    { "high_loss_r19", "28000", "2 + " WALL("0.7", "25.4 + 0.11 * 28", "28"), 6.5 },
    { "car", "3500", "9", 5 },
    { "metallised_car", "28000", "20", 5 },
};

TEST_EACH(a_wall_has_the_standard_mean_and_deviation, HO_COUNT(walls))
{
    enum { UES = 1000 };
    double sigma_db = walls[_i].sigma_db;

    play(FREE("%s") "ue { x_m = 100 } for i = 0, %d do ue { x_m = 100, indoor = '%s',"
                    "  indoor_depth_m = 4, wall_sigma_db = i == 0 and 0 or nil } end" ONCE,
         walls[_i].freq_mhz, UES, walls[_i].indoor);

    double loss_db = number("SELECT %s", walls[_i].loss_db);

    ck_assert_double_eq_tol(number(LOSSES " AND ue = 2"), loss_db, 0.002);
    assert_within_error(number("SELECT avg(x) FROM (" LOSSES ")"), loss_db, sigma_db / sqrt(UES));
    assert_within_error(number("SELECT sqrt(avg(pow(x - %g, 2))) FROM (" LOSSES ")", loss_db),
                        sigma_db, sigma_db / sqrt(2 * UES));
}

TEST(half_the_walls_are_of_each_kind_and_the_depth_is_the_lesser_of_two_draws)
{
    enum { UES = 2000 };

    /* At 28 GHz the walls lose 17.8 and 37.9 dB, and the depth adds at most 12.5. */
    play(
        FREE(
            "28000") "ue { x_m = 100 }"
                     "for i = 1, %d do ue { x_m = 100, indoor = true, wall_sigma_db = 0 } end" ONCE,
        UES);

    const char *depths = format("SELECT 2 * (x - iif(x < 35, %s, %s)) AS x FROM (" LOSSES ")",
                                WALL("0.3", "7.6", "28"), WALL("0.7", "31.4", "28"));

    assert_within_error(number("SELECT avg(x < 35) FROM (" LOSSES ")"), 0.5, share_error(0.5, UES));
    assert_mean("depth", depths, 25 / 3.0, 0.02);
    assert_within_error(number("SELECT avg(x > 12.5) FROM (%s)", depths), 0.25,
                        share_error(0.25, UES));
}

static const struct {
    const char *pathloss;
    bool has_wall;
} models[] = {
    { "friis {}", true },
    { "hata {}", true },
    { "uma { los = false }", true },
    { "rma_av { los = true }", true },
    { "two_state { los = true }", true },
    { "lua { loss_db = function() return 90 end }", true },
    { "indoor { los = true }", false },
};

#define BETWEEN " FROM samples a, samples b WHERE a.ue = 1 AND b.ue = %d"

TEST_EACH(the_loss_reaches_every_model_and_the_uplink, HO_COUNT(models))
{
    play("carrier { freq_mhz = 1000, pathloss = pathloss.%s } cell {} uplink { alpha = 0 }"
         "ue { x_m = 100 } ue { x_m = 100, indoor = 'car', wall_sigma_db = 0 }"
         "ue { x_m = 100, indoor = 'low_loss', wall_sigma_db = 0, indoor_depth_m = 10 }" ONCE,
         models[_i].pathloss);

    double building_db = models[_i].has_wall * number("SELECT 5 + " WALL("0.3", "2.2", "1"));

    for (int ue = 2; ue <= 3; ue++) {
        ck_assert_double_eq_tol(number("SELECT a.rsrp_dbm - b.rsrp_dbm" BETWEEN, ue),
                                ue == 2 ? 9 : building_db, 0.002);
        ck_assert_double_eq_tol(number("SELECT a.uplink_sinr_db - b.uplink_sinr_db" BETWEEN, ue),
                                ue == 2 ? 9 : building_db, 0.002);
    }
}

enum { SITES = 2000 };

/* Each site has maps of its own, so many sites on a ring give independent draws. */
static void play_ring(const char *carrier, const char *indoor)
{
    play("carrier { rsrp = 'wideband', %s }"
         "for i = 1, %d do cell { x_m = 60 * math.cos(i), y_m = 60 * math.sin(i) } end "
         "ue { indoor = '%s', indoor_depth_m = 20 }"
         "measurement { period_ms = 10, tracked_cells = %d }" ONCE,
         carrier, SITES, indoor, SITES);
}

#define RUNS_DIFFER                                                                    \
    "SELECT a.raw_dbm - b.raw_dbm AS x FROM measurements a JOIN measurements b USING " \
    "(cell) WHERE a.run = 1 AND b.run = 2"

LONG_TEST(the_line_of_sight_ends_at_the_wall)
{
    double p = 18 / 40.0 + exp(-40 / 36.0) * (1 - 18 / 40.0);

    play_ring("pathloss = pathloss.umi { los = true }", "low_loss");
    play_ring("pathloss = pathloss.umi { transition_m = 0 }", "low_loss");
    assert_within_error(number("SELECT avg(abs(x) < 0.001) FROM (" RUNS_DIFFER ")"), p,
                        share_error(p, SITES));
}

static const struct {
    const char *pathloss, *indoor;
    double sigma_db;
} shadows[] = {
    { "uma { los = true }", "low_loss", 7 }, { "uma {}", "high_loss", 7 },
    { "umi { los = false }", "true", 7 },    { "rma { los = true }", "low_loss", 8 },
    { "uma { los = true }", "car", 4 },      { "indoor { los = true }", "true", 3 },
};

LONG_TEST_EACH(a_building_has_its_own_shadowing, HO_COUNT(shadows))
{
    double sigma_db = shadows[_i].sigma_db;

    play_ring(format("pathloss = pathloss.%s", shadows[_i].pathloss), shadows[_i].indoor);
    play_ring(format("pathloss = pathloss.%s, shadowing = 'map'", shadows[_i].pathloss),
              shadows[_i].indoor);
    assert_within_error(number("SELECT sqrt(avg(x * x)) FROM (" RUNS_DIFFER ")"), sigma_db,
                        sigma_db / sqrt(2 * SITES));
}

TEST(adding_an_indoor_ue_changes_no_other)
{
    for (int count = 0; count <= 60; count += 30)
        play("carrier { pathloss = pathloss.uma {}, shadowing = 'map' } layout.hex { sites = 7 }"
             "ue { x_m = 90 } placement.uniform { count = %d, indoor_share = 0.5, min_distance_m = "
             "99 }" ONCE,
             count);
    ck_assert_str_eq(rows("SELECT count(*), sum(n) FROM (SELECT count(*) AS n FROM samples "
                          "GROUP BY ue, x_m, z_m, rsrp_dbm)"),
                     "61|93");
}

TEST(a_placement_puts_its_share_on_floors)
{
    enum { UES = 4000 };
    /* A building of n floors has a mean height of 1.5 n, and a UE on its first floor 1 time in n.
     */
    double upstairs = 0.8 * (1 - (1 / 4.0 + 1 / 5.0 + 1 / 6.0 + 1 / 7.0 + 1 / 8.0) / 5);

    play("cell {} placement.uniform { count = %d, indoor_share = 0.8 }" ONCE, UES);
    assert_mean("height", "SELECT z_m AS x FROM samples", 0.2 * 1.5 + 0.8 * 1.5 * 6, 0.02);
    assert_within_error(number("SELECT avg(z_m > 2) FROM samples"), upstairs,
                        share_error(upstairs, UES));
    ck_assert_str_eq(rows("SELECT min(z_m), max(z_m), count(DISTINCT z_m) FROM samples"),
                     "1.5|22.5|8");
}

TEST(cars_and_single_floors_stay_on_the_ground)
{
    write_file("walk.csv", "t_s,x_m,y_m\n0,500,0\n9,900,0\n");
    play("cell {} placement.ppp { density_per_km2 = 200, indoor_share = 0.5, indoor = 'car' }"
         "placement.uniform { count = 50, indoor_share = 1, max_floors = 1 }"
         "assert(placement.file { path = 'walk.csv', indoor_share = 1, indoor = 'car' }[1].indoor"
         "  == 'car')" ONCE);
    ck_assert_str_eq(rows("SELECT DISTINCT z_m FROM samples"), "1.5");
}

TEST(the_least_distance_counts_outdoors_and_from_wrapped_sites)
{
    play("layout.grid { columns = 1, isd_m = 100, wrap = true }"
         "placement.uniform { count = 500, min_distance_m = 30, indoor = true, indoor_depth_m = 10,"
         "  area = area.rectangle { x_min_m = 50, x_max_m = 150, y_min_m = -50, y_max_m = 50 } "
         "}" ONCE);

    double least_m = number("SELECT min(sqrt(pow(x_m - 100, 2) + y_m * y_m)) FROM samples");

    ck_assert_double_ge(least_m, 40 - 0.001);
    ck_assert_double_lt(least_m, 41);
}

TEST(a_placement_with_a_share_takes_an_override_of_the_depth)
{
    write_file("a.lua", "cell {} placement.uniform { count = 1, indoor_share = 1 }" ONCE);
    succeed(
        "for m in 2 12; do hosim run a.lua placement.uniform.indoor_depth_m=$m -o trace.db; done");
    ck_assert_double_eq_tol(number("SELECT max(rsrp_dbm) - min(rsrp_dbm) FROM samples"), 5, 0.001);
}

TEST(impossible_placements_are_refused)
{
    assert_contains(refusal("cell {} placement.uniform { count = 1, min_distance_m = 1000 }"),
                    "test.lua:1: placement.uniform.min_distance_m (1000) leaves no room");
    assert_contains(
        refusal("cell {} placement.uniform { count = 1, indoor_share = 1, min_floors = 9 }"),
        "min_floors (9) is more than its max_floors (8)");
}
