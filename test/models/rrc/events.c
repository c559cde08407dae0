/* The conditions of TS 38.331, 5.5.4. */
#include "test/models/rrc/events.h"
#include "test/models/models.h"

/* Around `level`, upwards or downwards, with a hysteresis of 2: on the entering boundary from 1 s,
 * past it from 2 s, on the leaving boundary from 3 s, and past it from 4 s. */
#define SWING                                                                               \
    "local function swing(level, sign) return steps(level - 9 * sign, 1, level + 2 * sign," \
    " 2, level + 2.25 * sign, 3, level - 2 * sign, 4, level - 2.25 * sign) end "
#define SWUNG "2100|enter; 4100|leave"

static const struct {
    const char *serving, *neighbour, *trigger;
} conditions[] = {
    { "swing(-90, 1)", "steps(-99)", "'a1', threshold_dbm = -90" },
    { "swing(-90, -1)", "steps(-99)", "'a2', threshold_dbm = -90" },
    { "steps(-80)", "swing(-77, 1)", "'a3', offset_db = 3" },
    { "swing(-77, -1)", "steps(-80)", "'a3', offset_db = -3" },
    { "steps(-80)", "swing(-90, 1)", "'a4', threshold_dbm = -90" },
    { "steps(-110)", "swing(-90, 1)", "'a5', threshold_dbm = -100, threshold2_dbm = -90" },
    { "swing(-100, -1)", "steps(-80)", "'a5', threshold_dbm = -100, threshold2_dbm = -90" },
    { "steps(-80)", "swing(-90, 1)", "'b1', threshold_dbm = -90" },
    { "steps(-110)", "swing(-90, 1)", "'b2', threshold_dbm = -100, threshold2_dbm = -90" },
    { "swing(-100, -1)", "steps(-80)", "'b2', threshold_dbm = -100, threshold2_dbm = -90" },
};

static void swing_between(const char *serving, const char *neighbour, const char *trigger)
{
    watching(SWING
             "local a, b = %s, %s a.carrier, b.carrier = carrier {}, carrier { rat = 'nr' }"
             "ue { cell = cell(a) } cell(b)"
             "watch { { event = %s, hysteresis_db = 2, ttt_ms = 100, report_on_leave = true } }",
             serving, neighbour, trigger);
}

TEST_EACH(both_inequalities_are_strict, HO_COUNT(conditions))
{
    swing_between(conditions[_i].serving, conditions[_i].neighbour, conditions[_i].trigger);
    ck_assert_str_eq(rows(REPORTS), SWUNG);
}

TEST_EACH(heights_enter_and_leave_likewise, 2)
{
    watching(SWING "local points = swing(100, %d).levels"
                   " for i, p in ipairs(points) do points[i] = { p[1], 0, 0, p[2] } end "
                   "cell(steps(-80)) ue { mobility = mobility.waypoints { points = points } }"
                   "watch { { event = 'h%d', threshold_m = 100, hysteresis_m = 2, ttt_ms = 100,"
                   " report_on_leave = true } }",
             _i ? -1 : 1, _i + 1);
    ck_assert_str_eq(rows(REPORTS), SWUNG);
}

static double quality_db(bool rsrq, double own_dbm, double other_dbm)
{
    double untracked_mw = to_mw(other_dbm) + to_mw(NOISE_DBM);

    return own_dbm - 10 * log10(rsrq ? 12 * (to_mw(own_dbm) + untracked_mw) : untracked_mw);
}

/* A holds -80 dBm while B, which interferes, rises 4 dB a second from -90. Each threshold is the
 * quality at 3.005 s; A3's offset is the lead then. */
TEST_EACH(events_work_on_rsrq_and_sinr, 2 * 5)
{
    bool rsrq = _i % 2;
    double b_dbm = -90 + 4 * 3.005;
    double a_db = quality_db(rsrq, -80, b_dbm), b_db = quality_db(rsrq, b_dbm, -80);
    const char *triggers[] = {
        format("'a1', threshold_db = %f, report_on_leave = true", a_db),
        format("'a2', threshold_db = %f", a_db),
        format("'a3', offset_db = %f", b_db - a_db),
        format("'a4', threshold_db = %f", b_db),
        format("'a5', threshold_db = %f, threshold2_db = %f", a_db, b_db - 1),
    };

    watching("ue { cell = cell(steps(-80)) } cell { levels = { { 0, -90 }, { 5, -70 } } }"
             "watch { { quantity = '%s', event = %s } }",
             rsrq ? "rsrq" : "sinr", triggers[_i / 2]);
    ck_assert_str_eq(rows(REPORTS), _i / 2 ? "3010|enter" : "0|enter; 3010|leave");
}

/* B rises 4 dB a second from -90 dBm, and without offsets would enter just after 2.5 s. The
 * offsets of cell and carrier are 1 and 0.5 dB for A, and 2 and 4 dB for B. */
static const struct {
    const char *home, *other, *trigger;
    double gain_db;
} offsets[] = {
    { "lte", "lte", "'a3'", 6 - 1.5 },
    { "lte", "lte", "'a4', threshold_dbm = -80", 6 },
    { "lte", "lte", "'a5', threshold_dbm = -79.75, threshold2_dbm = -80", 6 },
    { "lte", "nr", "'b1', threshold_dbm = -80", 4 },
    { "lte", "nr", "'b2', threshold_dbm = -79.75, threshold2_dbm = -80", 4 },
    { "nr", "lte", "'b1', threshold_dbm = -80", 6 },
};

TEST_EACH(offsets_count_where_the_standard_has_them, HO_COUNT(offsets))
{
    watching("ue { cell = cell { levels = { { 0, -80 } }, cio_db = 1,"
             "                   carrier = carrier { rat = '%s', offset_db = 0.5 } } }"
             "cell { levels = { { 0, -90 }, { 5, -70 } }, cio_db = 2,"
             "       carrier = carrier { rat = '%s', offset_db = 4 } } watch { { event = %s } }",
             offsets[_i].home, offsets[_i].other, offsets[_i].trigger);
    ck_assert_double_eq(number(REPORT_TIMES), 10 * floor(25 * (10 - offsets[_i].gain_db)) + 10);
    ck_assert_double_eq(number("SELECT serving_dbm FROM reports"), -80);
}

TEST(b_events_ignore_the_serving_rat)
{
    watching("ue { cell = cell(steps(-80)) } cell(steps(-60))"
             "watch { { event = 'b1', threshold_dbm = -90 } }");
    ck_assert_str_eq(rows(REPORTS), "");
}

/* Each dip is of one sample, and stays inside the hysteresis. */
TEST(one_failing_sample_restarts_the_time_to_trigger)
{
    watching(
        "ue { cell = cell(steps(-99, 1, -80, 1.1, -89, 1.11, -80, 2, -99, 2.1, -91, 2.11, -99)) }"
        "watch { { event = 'a1', threshold_dbm = -90, hysteresis_db = 2, ttt_ms = 200,"
        " report_on_leave = true } }");
    ck_assert_str_eq(rows(REPORTS), "1310|enter; 2310|leave");
}

TEST(s_measure_hides_neighbours_until_the_serving_cell_is_below_it)
{
    watching("ue { cell = cell(steps(-80, 1, -90, 2, -90.25, 3, -80)) } cell(steps(-60))"
             "watch { { event = 'a3' }, measurement = { s_measure_dbm = -90 } }");
    ck_assert_str_eq(rows(REPORTS), "2000|enter");
    ck_assert_str_eq(rows("SELECT min(t_ms), max(t_ms) FROM measurements WHERE cell = 2"),
                     "2000|2990");
}

/* Handovers end at 0.2, 0.4 ... s and count for 3 s; A2 begins to hold at `at_s`. */
static const struct {
    int handovers, cells;
    double at_s, scale;
} journeys[] = {
    { 2, 3, 2, 1 },      { 3, 3, 2, 0.75 },   { 4, 3, 2, 0.75 }, { 5, 3, 2, 0.5 },
    { 5, 3, 3.3, 0.75 }, { 5, 3, 4.5, 0.75 }, { 5, 3, 4.7, 1 },  { 6, 2, 2, 1 },
};

TEST_EACH(frequent_handovers_shorten_the_time_to_trigger, HO_COUNT(journeys))
{
    watching(
        "local cells = {} for i = 1, %d do cells[i] = cell(steps(-80, %g, -95)) end "
        "local phone = ue { cell = cells[1] } handover { preparation_ms = 0, execution_ms = 50 }"
        "for i = 1, %d do at(0.2 * i - 0.05, function() phone:handover(cells[i %% #cells + 1]) "
        "end) end "
        "watch { { event = 'a2', threshold_dbm = -90, ttt_ms = 200 },"
        " measurement = { speed_scaling = { window_s = 3, hold_s = 1 } } }",
        journeys[_i].cells, journeys[_i].at_s, journeys[_i].handovers);
    ck_assert_double_eq(number(REPORT_TIMES), 1000 * journeys[_i].at_s + 200 * journeys[_i].scale);
}
