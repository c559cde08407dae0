/* Models written in Lua, against the C models and closed forms. */
#include "test/models/models.h"

#define FRIIS                                                                     \
    "pathloss.lua { loss_db = function(link) return 20 * math.log(4 * math.pi * " \
    "link.distance_m * link.freq_mhz * 1e6 / 299792458, 10) end }"
#define DRIVE "mobility.linear { x_m = 5100, y_m = -40, vx_mps = 30, vy_mps = 7, vz_mps = 2 }"
#define FLAT "pathloss.lua { loss_db = function() return 100 end }"

/* Path loss and shadowing, mobility, and the same in Lua. */
static const char *const twins[][4] = {
    { "pathloss = pathloss.friis {}", DRIVE, "pathloss = " FRIIS, DRIVE },
    { "shadowing = shadowing.map {}", DRIVE, "shadowing = shadowing.map {}, pathloss = " FRIIS,
      DRIVE },
    { "pathloss = pathloss.uma {}, extra_loss_db = 7", DRIVE,
      "pathloss = pathloss.uma {}, shadowing = shadowing.lua { loss_db = function() return 7 end }",
      DRIVE },
    { "", DRIVE, "",
      "mobility.lua { position = function(t) return 5100 + 30 * t, -40 + 7 * t, 1.5 + 2 * t end "
      "}" },
    { "", "mobility.waypoints { points = { {0, 0, 9}, {4, 160, 9}, {8, 640, 9}, {10, 1000, 9} } }",
      "", "mobility.lua { step_ms = 4000, position = function(t) return 10 * t * t, 9 end }" },
};

TEST_EACH(a_lua_model_equals_its_twin_in_c, HO_COUNT(twins))
{
    for (int i = 0; i < 4; i += 2)
        play("carrier { freq_mhz = 3500, %s } cell { x_m = 5000 } cell { x_m = 5300, z_m = 40 }"
             "ue { mobility = %s }" OBSERVE(100, 10),
             twins[_i][i], twins[_i][i + 1]);
    ck_assert_double_eq(number("SELECT count(*) FROM measurements a JOIN measurements b "
                               "USING (t_ms, cell) WHERE a.run = 1 AND b.run = 2 "
                               "AND abs(a.raw_dbm - b.raw_dbm) < 1e-3"),
                        2 * 101);
    ck_assert_double_lt(number("SELECT max(distance_m) - min(distance_m) FROM ues"), 1e-6);
}

TEST(a_link_describes_its_ends_and_no_time_is_after_the_run)
{
    play("local u, c\n"
         "local function check(link)\n"
         "  local function near(a, b) assert(math.abs(a - b) < 1e-3, a .. ' for ' .. b) end\n"
         "  assert(link.ue == u and link.carrier == c and link.site == 2 and link.sample <= 20)\n"
         "  near(link.t_s, link.sample / 10) near(link.freq_mhz, 900) near(link.sigma_db, 5)\n"
         "  near(link.x_m, 1030) near(link.y_m, 2040) near(link.z_m, 10 + link.t_s)\n"
         "  near(link.site_x_m, 1000) near(link.site_y_m, 2000) near(link.site_z_m, 30)\n"
         "  near(link.ground_m, 50) near(link.distance_m, (50^2 + (20 - link.t_s)^2)^0.5)\n"
         "  return link.sample + link.los\n"
         "end\n"
         "c = carrier { freq_mhz = 900, rsrp = 'wideband' } cell { x_m = 700, y_m = 100 }\n"
         "cell { x_m = 1000, y_m = 2000, z_m = 30, shadowing = shadowing.lua { loss_db = check },\n"
         "  pathloss = pathloss.lua { sigma_db = 5, loss_db = function() return 100 end } }\n"
         "u = ue { mobility = mobility.lua { position = function(t, who)\n"
         "  assert(who == u and t <= 2) return 1030, 2040, 10 + t end } }" OBSERVE(100, 2));
    ck_assert_double_eq(
        number("SELECT count(*) FROM measurements WHERE cell = 2 AND raw_dbm = -54 - t_ms / 100"),
        21);
}

TEST(draws_are_uniform_and_independent_by_ue_site_carrier_and_sample)
{
    static const char *const pairs[] = {
        "a.t_ms = b.t_ms + 10 AND a.ue = b.ue AND a.cell = b.cell",
        "a.t_ms = b.t_ms AND a.ue = 1 AND b.ue = 2 AND a.cell = b.cell",
        "a.t_ms = b.t_ms AND a.ue = b.ue AND a.cell = 1 AND b.cell = 2",
        "a.t_ms = b.t_ms AND a.ue = b.ue AND a.cell = 1 AND b.cell = 3",
    };

    play("local function band() return carrier { rsrp = 'wideband', pathloss = " FLAT ","
         "shadowing = shadowing.lua { loss_db = function() return math.random() - 0.5 end } } end "
         "local a, b = band(), band() cell { carrier = a } cell { carrier = a, x_m = 9 } "
         "cell { carrier = b } ue {} ue {}" OBSERVE(10, 10));
    assert_mean("variance", "SELECT pow(raw_dbm + 54, 2) AS x FROM measurements", 1.0 / 12, 0.02);
    for (int i = 0; i < HO_COUNT(pairs); i++)
        assert_within_error(number("SELECT 12 * avg((a.raw_dbm + 54) * (b.raw_dbm + 54)) "
                                   "FROM measurements a JOIN measurements b ON %s",
                                   pairs[i]),
                            0, 1 / sqrt(2000));
}

TEST(randomseed_gives_a_draw_that_lasts)
{
    play("carrier { pathloss = pathloss.lua { loss_db = function(link) "
         "math.randomseed(link.ue.id) return 100 + math.random() end } }"
         "cell {} ue {} ue {} ue {}" OBSERVE(100, 5));
    ck_assert_str_eq(rows("SELECT count(DISTINCT raw_dbm), count(DISTINCT ue || ' ' || raw_dbm) "
                          "FROM measurements"),
                     "3|3");
}

/* More cells than a UE tracks, and one that goes off, so that blocks are computed again. */
#define CROWD                                                                                     \
    "carrier { shadowing = shadowing.lua { loss_db = function() return 9 * math.random() end } }" \
    "for i = 1, 20 do cell { x_m = 100 * i } end\n"                                               \
    "local wander = mobility.lua { position = function(t, u) "                                    \
    "return 40 * u.id + 50 * t, 30 + math.random() end }\n"                                       \
    "for _ = 1, 40 do ue { mobility = wander } end\n"                                             \
    "measurement { period_ms = 40 } simulation { duration_s = 2 }\n"                              \
    "at(2, function() metric('draw', math.random()) end)"

TEST(results_depend_on_neither_policy_threads_nor_level)
{
    play_with((struct ho_run_options){ .text = CROWD }, HO_LEVEL_FULL);
    play_with((struct ho_run_options){ .text = CROWD " local c = cell { x_m = 1e5, channel = 1 } "
                                                     "at(1, function() c:off() end)",
                                       .policy = "none",
                                       .threads = 4 },
              HO_LEVEL_FULL);
    play_with((struct ho_run_options){ .text = CROWD " ", .threads = 4 }, HO_LEVEL_SUMMARY);
    play("cell {} at(2, function() metric('draw', math.random()) end)");
    ck_assert_str_eq(rows("SELECT count(*) > 30000, sum(a.raw_dbm != b.raw_dbm) "
                          "FROM measurements a JOIN measurements b USING (t_ms, ue, cell) "
                          "WHERE a.run = 1 AND b.run = 2"),
                     "1|0");
    ck_assert_double_gt(number("SELECT handovers FROM summary WHERE run = 1"), 10);
    ck_assert_str_eq(rows("SELECT handovers, mean_rate_mbps FROM summary WHERE run = 1"),
                     rows("SELECT handovers, mean_rate_mbps FROM summary WHERE run = 3"));
    ck_assert_str_eq(
        rows("SELECT count(*), count(DISTINCT value) FROM metrics WHERE name = 'draw'"), "4|1");
}

TEST(functions_on_the_command_line_make_runs_of_their_own)
{
    write_file("flat.lua", "carrier { rsrp = 'wideband', pathloss = " FLAT " } cell {} ue {}");
    shell(
        "for db in 90 95 90; do "
        "hosim run flat.lua \"pathloss.lua.loss_db=function() return $db end\" -o trace.db; done");
    ck_assert_str_eq(rows("SELECT CAST(max(rsrp_dbm) AS INTEGER) FROM samples GROUP BY run"),
                     "-44; -49");
}

#define LOSS(body) \
    "cell { pathloss = pathloss.lua { loss_db = function(link)\n" body " end } } ue {}"
#define SHADE(body) \
    "cell { shadowing = shadowing.lua { loss_db = function()\n" body " end } } ue {}"
#define MOVE(body) \
    "cell {} ue { mobility = mobility.lua { position = function(t, u)\n" body " end } }"

static const char *const mistakes[][2] = {
    { LOSS("return 0 / 0"), ":2: pathloss.lua's loss_db returned NaN for UE 1 at 0 s, but a loss "
                            "must be a number from -100 to 1000" },
    { LOSS("return math.log(link.ground_m)"), ":2: pathloss.lua's loss_db returned -inf" },
    { LOSS("return '90'"), "returned \"90\"" },
    { LOSS("if link.t_s < 1 then return 90 end"), "returned nil for UE 1 at 1 s" },
    { LOSS("return {} + 1"), "test.lua:3: attempt to perform arithmetic" },
    { LOSS("return link.distance"),
      ":3: a link has no field \"distance\"; did you mean \"distance_m\"?" },
    { LOSS("link.x_m = 1"), "test.lua:3: a link is read-only" },
    { LOSS("return now()"), ":3: pathloss.lua's loss_db cannot call now" },
    { LOSS("return link.ue:position()"), "cannot call a method of a cell or UE" },
    { LOSS("metric('calls', 1)"), "cannot call metric" },
    { SHADE("n = n + 1 return n"), ":2: shadowing.lua's loss_db returned 16 and then 17" },
    { SHADE("return n") " at(5, function() n = 20 end)", "returned 0 and then 20" },
    { SHADE("at(9, print)"), "cannot call at" },
    { MOVE("return 1"), ":2: mobility.lua's position returned nil for UE 1 at 0 s, but y_m must" },
    { MOVE("return { 1, 2 }"), "returned a table" },
    { MOVE("return 0, 0, 1 - t"), "below the ground at 1.04 s" },
    { MOVE("n = n + 1 return n, 0"), "returned 1 and then 2" },
    { MOVE("return n, 0") " at(5, function() n = 20 end)", "returned 0 and then 20" },
    { MOVE("return u:position()"), ":3: mobility.lua's position cannot call a method" },
    { MOVE("ue {}"), "cannot call ue" },
};

TEST_EACH(a_mistake_is_refused_with_its_line, HO_COUNT(mistakes))
{
    assert_contains(refusal("local n = 0\n%s", mistakes[_i][0]), mistakes[_i][1]);
}
