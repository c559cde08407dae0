/* The readers on real files, against the figures that come with them. */
#include "models/network/ue.h"
#include "test/harness.h"

#include <stdlib.h>

static const char *count_of_sites(const char *file, const char *more)
{
    play("layout.file { path = '%s/data/sites/%s', %s } simulation { duration_s = 0 }",
         getenv("REFERENCE"), file, more);
    return rows("SELECT count(*), count(DISTINCT site) FROM cells");
}

TEST(the_car_drives_past_the_sites)
{
    const char *sql = "SELECT source, target, round(interruption_ms, 1) FROM handovers";

    ck_assert_int_eq(shell("hosim run \"$SOURCE/scenarios/drive.lua\" -o trace.db "
                           "sites=\"$REFERENCE/data/sites/manitoba-route.csv\" "
                           "movement=\"$REFERENCE/data/mobility/manitoba-drive.fcd.xml\"")
                         .status,
                     0);
    ck_assert_str_eq(rows("SELECT count(*), count(DISTINCT site) FROM cells"), "13|4");
    ck_assert_double_eq_tol(number("SELECT distance_m FROM ues"), 31620, 0.005 * 31620);
    ck_assert_double_gt(number("SELECT delivered FROM flows"), 0);
    ck_assert_double_ge(number("SELECT count(*) FROM handovers WHERE outcome = 'success'"), 3);
    ck_assert_double_eq(number("SELECT count(*) FROM handovers WHERE execute_ms IS NOT NULL AND "
                               "NOT coalesce(interruption_ms > 0, 0)"),
                        0);

    /* Each lists every handover; awk spells their numbers alike. */
    const char *spell = "tr -d '\\r' | awk -F, '{ print $1 + 0, $2 + 0, $3 + 0 }'";
    struct outcome ours = shell("hosim query trace.db '%s' --csv | tail -n +2 | %s", sql, spell);
    struct outcome plain = shell("sqlite3 -csv trace.db '%s' | %s", sql, spell);

    ck_assert_str_eq(ours.out, plain.out);
    ck_assert_double_eq(strtod(shell("hosim query trace.db timeline --csv | wc -l").out, NULL) - 1,
                        number("SELECT count(*) FROM handovers"));
    ck_assert_uint_gt(strlen(plain.out), 0);
}

TEST(manitoba_has_its_rows_and_positions)
{
    ck_assert_str_eq(count_of_sites("manitoba.csv", "repeats = 'keep', z_m = 999, columns = "
                                                    "{ power_w = 'TX_PWR', abs_downtilt_deg = "
                                                    "'TX_ANT_ELEV_ANGLE' }"),
                     "2461|305");
    ck_assert_str_eq(rows("SELECT sum(z_m = 999), sum(azimuth_deg IS NULL), "
                          "sum(downtilt_deg IS NULL) FROM cells"),
                     "7|7|63");
}

TEST(manitoba_has_its_sectors)
{
    ck_assert_str_eq(count_of_sites("manitoba.csv", "repeats = 'skip', power_dbm = 43"),
                     "1047|305");
    ck_assert_str_eq(rows("SELECT count(DISTINCT carrier), count(DISTINCT channel) FROM cells"),
                     "1|1");
}

TEST(manitoba_has_its_frequencies)
{
    /* A row at any other frequency would be refused. */
    struct outcome carriers =
        shell("sqlite3 :memory: \".import --csv $REFERENCE/data/sites/manitoba.csv s\" "
              "\"SELECT DISTINCT '[' || (TRANSMIT_FREQ + 0) || '] = carrier {},' FROM s\"");

    count_of_sites("manitoba.csv",
                   format("repeats = 'keep', power_dbm = 43, carriers = { %s }", carriers.out));
    ck_assert_str_eq(rows("SELECT count(*), count(DISTINCT carrier) FROM cells"), "2461|34");
}

TEST(opencellid_has_its_cells_in_germany)
{
    count_of_sites("opencellid.csv", "repeats = 'keep', where = { mcc = 262 }");
    ck_assert_double_eq(number("SELECT count(*) FROM cells"), 867);
}

TEST(opencellid_as_a_whole_is_too_wide)
{
    const char *message =
        refusal("layout.file { path = '%s/data/sites/opencellid.csv' }", getenv("REFERENCE"));

    assert_contains(message, "keep to one region");
}

TEST(opencellid_has_its_radios)
{
    /* Read as metres, so that the whole world fits. */
    const char *settings =
        "repeats = 'keep', columns = { x_m = 'lon', y_m = 'lat' }, where = { radio = '%s' }";

    count_of_sites("opencellid.csv", format(settings, "UMTS"));
    ck_assert_double_eq(number("SELECT count(*) FROM cells"), 796);
    count_of_sites("opencellid.csv", format(settings, "GSM"));
    ck_assert_double_eq(number("SELECT count(*) FROM cells WHERE run = 2"), 203);
}

TEST(opencellid_is_cut_to_an_area)
{
    /* By haversine. */
    struct outcome near =
        shell("awk -F, 'NR > 1 { r = atan2(0, -1) / 180; h = sin(($8 - 52.5) * r / 2) ^ 2 + "
              "cos($8 * r) * cos(52.5 * r) * sin(($7 - 13.4) * r / 2) ^ 2; "
              "n += 2 * 6371 * atan2(sqrt(h), sqrt(1 - h)) <= 10 } END { print n }' "
              "\"$REFERENCE/data/sites/opencellid.csv\"");

    count_of_sites("opencellid.csv",
                   "repeats = 'keep', lat_deg = 52.5, lon_deg = 13.4, radius_km = 10");
    ck_assert_double_eq(number("SELECT count(*) FROM cells"), strtod(near.out, NULL));
}

static const struct {
    const char *file, *settings;
    int ues, late, points;
    double length_m, end_s, height_m; /* `points` and `end_s` are 0 if they are not known */
} journeys[] = {
    { "manitoba-drive.fcd.xml", "", 1, 0, 1215, 31620, 0, 1.5 },
    { "two-nodes.ns_movements", "", 2, 0, 0, 10015, 100, 1.5 },
    { "bonnmotion.movements", "", 100, 24, 1400, 64729, 900, 1.5 },
    { "car.gpx", "", 1, 0, 104, 2733, 514, 1.5 },
    { "no-times.gpx", "speed_mps = 10", 7, 0, 296, 4575, 0, 1.5 }, /* one track is empty */
    { "simple.plan", "", 1, 0, 3, 131, 0, 50 },
    { "survey.plan", "", 1, 0, 8, 133, 0, 50 },
};

/* Each point ends a leg. */
static int64_t count_of_points(const char *script)
{
    struct ho_error error;
    struct ho_run *run =
        ho_run_open(&(struct ho_run_options){ .path = "test.lua", .text = script }, &error);
    int64_t count = 0;

    ck_assert_ptr_nonnull(run);
    HO_EACH (ue, run->sim.scenario->ues) {
        struct ho_leg leg = ho_leg_first(&run->sim, *ue);

        ho_leg_seek(&leg, HO_MAX_S);
        count += leg.index;
    }
    ho_run_close(run);
    return count;
}

TEST_EACH(movement_has_its_movers_length_and_time, HO_COUNT(journeys))
{
    const char *script =
        format("cell { levels = {{0, -80}} } placement.file { path = '%s/data/mobility/%s', %s } "
               "measurement { sample_ms = 1000, period_ms = 1000 }",
               getenv("REFERENCE"), journeys[_i].file, journeys[_i].settings);

    play("%s", script);
    if (journeys[_i].points)
        ck_assert_int_eq(count_of_points(script), journeys[_i].points);
    ck_assert_double_eq(number("SELECT count(*) FROM ues"), journeys[_i].ues);
    ck_assert_double_eq_tol(number("SELECT sum(distance_m) FROM ues"), journeys[_i].length_m,
                            0.005 * journeys[_i].length_m);
    ck_assert_double_eq_tol(number("SELECT avg(z_m) FROM samples"), journeys[_i].height_m, 1e-6);
    if (journeys[_i].end_s > 0) {
        ck_assert_double_eq_tol(number("SELECT reached_s FROM runs"), journeys[_i].end_s, 0.01);
        ck_assert_double_eq(
            number("SELECT sum(t > 0) FROM (SELECT min(t_ms) AS t FROM events GROUP BY ue)"),
            journeys[_i].late);
    }
}

/* RSRP is the antenna's gain. UE 1 to 360 circle it, `below_deg` under its horizon; the rest are
 * at `bearing_deg`, from 60 degrees below to 60 above. */
static void scan(const char *file, double bearing_deg, double below_deg)
{
    play(
        "carrier { rsrp = 'wideband', pathloss = pathloss.log_distance { loss_at_1m_db = 0, "
        "exponent = 0 } }"
        "cell { power_dbm = 0, z_m = 500, antenna = antenna.file { path = '%s/data/antennas/%s' } }"
        "local function at(a, b) ue { x_m = 100 * math.sin(math.rad(a)), y_m = 100 * "
        "math.cos(math.rad(a)),"
        "  z_m = 500 - 100 * math.tan(math.rad(b)) } end "
        "for a = 1, 360 do at(a, %g) end for b = -60, 60 do at(%g, b) end simulation { duration_s "
        "= 0.2 }",
        getenv("REFERENCE"), file, below_deg, bearing_deg);
}

#define CUT(which) \
    "(SELECT ue, avg(rsrp_dbm) - 2.15 AS dbd FROM samples WHERE " which " GROUP BY ue)"
#define ACROSS CUT("ue <= 360")
#define DOWN CUT("ue > 360")
#define WIDTH(cut) \
    "SELECT count(*) FROM " cut " WHERE dbd >= (SELECT max(dbd) - 3.001 FROM " cut ")"

TEST(the_panel_has_its_gain_peak_and_widths)
{
    scan("macro-panel.msi", 32, 4);
    ck_assert_double_eq_tol(number("SELECT max(dbd) FROM " ACROSS), 16.87, 0.005);
    ck_assert_double_eq_tol(number("SELECT dbd FROM " ACROSS " WHERE ue = 32"), 16.87, 0.005);
    ck_assert_double_eq(number("SELECT ue - 421 FROM " DOWN " ORDER BY dbd DESC"), 4);
    ck_assert_double_eq(number(WIDTH(ACROSS)), 40);
    ck_assert_double_eq(number(WIDTH(DOWN)), 7);
    ck_assert_double_eq_tol(number("SELECT 16.87 - dbd FROM " DOWN " WHERE ue = 411"), 28.42,
                            0.005);
}

TEST(the_omni_has_its_gain_and_width)
{
    scan("omni.msi", 0, 0);
    ck_assert_double_eq_tol(number("SELECT max(dbd) FROM " ACROSS), 7.69, 0.005);
    ck_assert_double_eq(number(WIDTH(DOWN)), 29);
}
