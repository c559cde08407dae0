/* Far sites are refreshed less often. The yardstick is the same run with the exact sum. */
#include "test/harness.h"

#include <stdlib.h>

#define USUAL "pathloss = pathloss.tr36814 {}, shadowing = shadowing.map {}"
#define HEX "layout.hex { sites = 397 }"

static const struct city {
    const char *carrier, *layout, *ue;
    double speed_mps;
} cities[] = {
    { USUAL, HEX, "", 8 },
    { USUAL, HEX, "", 0 },
    { USUAL, "layout.hex { sites = 397, wrap = true }", "", 8 },
    { "pathloss = pathloss.friis {}", HEX, "", 80 },
    { "pathloss = pathloss.tr36814 {}, shadowing = shadowing.map { site_correlation = 0.5 }", HEX,
      "", 35 },
    { "pathloss = pathloss.uma {}, shadowing = shadowing.map {}", HEX, "", 8 },
    { "pathloss = pathloss.uma_av {}, shadowing = shadowing.map {}", HEX, "z_m = 100", 20 },
    { USUAL ", fading = fading.rayleigh {}", HEX, "", 1 },
    { "rat = 'mmwave', pathloss = pathloss.umi {}, shadowing = shadowing.map {}, fading = "
      "'blockage'",
      "layout.hex { sites = 919, isd_m = 100, sectors = 1, z_m = 10, antenna = antenna.beams { "
      "sectors = 3 } }",
      "", 2 },
    { USUAL ", interference = 'load'", HEX, "traffic = traffic.full_buffer {}", 8 },
    { USUAL,
      "for i = 0, 399 do cell { x_m = i % 20 * 500 - 5000, y_m = i // 20 * 500 - 5000, channel = i "
      "% 3 } end",
      "", 8 },
    { USUAL,
      "layout.hex { sites = 37 } layout.hex { sites = 397, isd_m = 150, sectors = 1, power_dbm = "
      "24, x_m = 9 }",
      "", 8 },
    /* Between two towns. */
    { "pathloss = pathloss.uma {}, shadowing = shadowing.map {}",
      "for x = -3500, 3500, 7000 do layout.hex { sites = 169, isd_m = 250, x_m = x } end", "", 20 },
    { USUAL, "for x = -2500, 2500, 5000 do layout.hex { sites = 397, isd_m = 80, x_m = x } end", "",
      20 },
    { "pathloss = pathloss.uma {}, shadowing = shadowing.map {}",
      "layout.grid { columns = 400, isd_m = 60, x_m = -12000 }", "", 30 },
    { "pathloss = pathloss.hata {}, shadowing = shadowing.map {}",
      "for i = 1, 800 do cell { x_m = math.random(-6000, 6000), y_m = math.random(-6000, 6000),"
      "  z_m = i % 30 == 0 and 200 or 10, power_dbm = math.random(20, 46) } end",
      "", 15 },
    { "rat = 'mmwave', pathloss = pathloss.umi {}, shadowing = shadowing.map {},"
      "fading = fading.blockage { blocked_ms = 500, clear_ms = 500 }",
      "layout.hex { sites = 919, isd_m = 90, sectors = 1, z_m = 10, antenna = antenna.beams { "
      "sectors = 3 } }",
      "", 2 },
};

static void play_city(const struct city *city, int exact_sites, const char *more)
{
    play_with(
        (struct ho_run_options){
            .path = "city.lua",
            .text = format("carrier { exact_sites = %d, %s } %s\n"
                           "placement.uniform { count = 20, area = area.disc { radius_m = 1500 },\n"
                           "  mobility = mobility.random_direction { speed_mps = %g }, %s }\n"
                           "simulation { duration_s = 20 } link_failure { enabled = false } %s",
                           exact_sites, city->carrier, city->layout, fmax(city->speed_mps, 1e-3),
                           city->ue, more) },
        HO_LEVEL_EVENTS);
}

#define PAIRS                                                                                      \
    "FROM samples a JOIN samples b USING (t_ms, ue) WHERE a.run = 1 AND b.run = 2 AND a.cell AND " \
    "b.cell"

TEST_EACH(sinr_is_within_half_a_decibel_of_the_exact_sum, HO_COUNT(cities))
{
    play_city(&cities[_i], 100, "");
    play_city(&cities[_i], 1000, "");
    ck_assert_double_gt(number("SELECT count(*) " PAIRS), 1500);
    ck_assert_double_ge(number("SELECT avg(abs(a.sinr_db - b.sinr_db) < 0.5) " PAIRS), 0.95);
    ck_assert_double_eq_tol(number("SELECT avg(a.sinr_db - b.sinr_db) " PAIRS), 0, 0.1);
    if (_i == 0) /* a regular city does not give way to the exact sum */
        ck_assert_double_gt(number("SELECT avg(a.sinr_db != b.sinr_db) " PAIRS), 0.9);
    ck_assert_double_eq(
        number("SELECT max(abs(a.rsrp_dbm - b.rsrp_dbm)) " PAIRS " AND a.cell = b.cell"), 0);
}

/* The last 200 cells are fully loaded, and the rest silent, so the first hears only far ones. */
TEST(far_cells_interfere_by_their_own_load)
{
    double others = 0;

    play_with(
        (struct ho_run_options){
            .text = "carrier { pathloss = pathloss.log_distance { exponent = 2 }, interference = "
                    "'load',"
                    "  min_load = 0, load_filter_ms = 0, noise_figure_db = -100 }"
                    "for i = 1, 300 do local c = cell { x_m = 100 * i, z_m = 1.5 }"
                    "  if i > 100 then ue { cell = c, x_m = 100 * i, traffic = traffic.full_buffer "
                    "{} } end end "
                    "ue { name = 'probe', receive_antennas = 1 } simulation { duration_s = 1, "
                    "policy = 'none' }" },
        HO_LEVEL_EVENTS);
    for (int i = 101; i <= 300; i++)
        others += 1.0 / (i * i);
    ck_assert_double_eq_tol(number("SELECT sinr_db FROM samples WHERE ue = 201 AND t_ms = 1000"),
                            -10 * log10(others), 0.5);
}

#define ROUTE(points) "ue { mobility = mobility.waypoints { points = " points " } }"

/* What a scan cannot tell from 16 points of the path, and the distances of the sites. */
static const char *const surprises[] = {
    /* A street of small cells, far from all others. */
    "layout.grid { columns = 90, isd_m = 10, z_m = 4 } layout.grid { columns = 300, y_m = 3e4 "
    "}" ROUTE("{ { 0, 0, 3 }, { 40, 900, 3 } }"),
    /* A jump after the last point. */
    HEX ROUTE("{ { 0, 9, 40 }, { 38.5, 9, 40 }, { 38.5, 4000, 40 } }"),
    /* An outing between two of them. */
    HEX ROUTE("{ { 2.6, 9, 40 }, { 3.8, 4000, 40 }, { 5, 9, 40 } }"),
    "carrier { shadowing = shadowing.independent {} }" HEX "ue { x_m = 200 }",
    "carrier { pathloss = pathloss.lua { loss_db = function(link)"
    "  return 80 + math.abs(link.site - 150) end } } layout.grid { columns = 160 } ue {}",
};

TEST_EACH(no_place_or_path_hides_the_strongest_cell, HO_COUNT(surprises))
{
    const char *text =
        format("%s measurement { period_ms = 40, filter_k = 0 } link_failure { enabled = false }"
               "handover { preparation_ms = 0, execution_ms = 0 }"
               "simulation { duration_s = 41, policy = 'strongest' }",
               surprises[_i]);

    play_with((struct ho_run_options){ .text = text }, HO_LEVEL_EVENTS);
    play_with((struct ho_run_options){ .text = format("%s -- exact", text),
                                       .overrides = &(struct ho_override){ "carrier.exact_sites",
                                                                           .value = "1000" },
                                       .override_count = 1 },
              HO_LEVEL_EVENTS);
    ck_assert_str_eq(rows("SELECT count(*), sum(abs(a.rsrp_dbm - b.rsrp_dbm) > 0.01) " PAIRS),
                     "1026|0");
}

#define LINE                                                                                   \
    "carrier { pathloss = pathloss.log_distance { loss_at_1m_db = 40, exponent = 3 }, rsrp = " \
    "'wideband' }\n"                                                                           \
    "local cells = {} for i = 1, 1000 do cells[i] = cell { x_m = 100 * i, z_m = 1.5 } end\n"   \
    "link_failure { enabled = false } simulation { duration_s = 3, policy = policy.%s {} }\n"

TEST(a_far_cell_that_is_asked_for_has_its_own_level)
{
    play(LINE "local u = ue { cell = cells[1000] } at(1, function() u:handover(cells[100]) end)",
         "none");
    ck_assert_str_eq(rows("SELECT DISTINCT cell, round(rsrp_dbm, 2) FROM samples WHERE cell"),
                     "1000|-144; 100|-114");
}

TEST(when_the_near_cells_go_off_the_next_is_found)
{
    play(LINE "ue {} at(1, function() for i = 1, 9 do cells[i]:off() end end)\n"
              "at(1.1, function() for i = 10, 99 do cells[i]:off() end end)",
         "strongest");
    ck_assert_str_eq(rows("SELECT cell, round(rsrp_dbm, 2) FROM samples WHERE t_ms = 3000"),
                     "100|-114");
}

TEST(a_ue_that_jumps_finds_the_cells_where_it_lands)
{
    play(LINE "ue { mobility = mobility.waypoints { points = "
              "{{0, 0, 0, 1.5}, {1, 0, 0, 1.5}, {1.01, 50000, 10, 1.5}} } }",
         "strongest");
    ck_assert_str_eq(rows("SELECT cell, round(rsrp_dbm, 2) FROM samples WHERE t_ms = 3000"),
                     "500|-24");
}

TEST(threads_and_the_runs_length_change_nothing)
{
    const char *all =
        "SELECT total(sinr_db), total(cell) FROM samples WHERE run = %d AND t_ms <= 4000";

    for (int run = 1; run <= 2; run++)
        play_with(
            (struct ho_run_options){
                .path = format("%s/scenarios/bench/metropolis.lua", getenv("SOURCE")),
                .overrides = (struct ho_override[]){ { .name = "ues", .value = "200" },
                                                     { .name = "simulation.duration_s",
                                                       .value = run == 1 ? "4" : "6" } },
                .override_count = 2,
                .threads = run },
            HO_LEVEL_EVENTS);
    ck_assert_str_eq(rows(all, 1), rows(all, 2));
}
