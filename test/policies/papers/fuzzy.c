#include "test/policies/reports.h"
#include "test/stories/story.h"

static const struct {
    float margin_db, sinr_db, load;
    double twelfths;
} cases[] = {
    /* One rule fires: 4 m + 4 - s - l. */
    { 0, 3, 0.5F, 6 },
    { 6, 12, 0.8F, 8 },
    { 30, -INFINITY, 0, 12 },
    { -5, 3, 0.2F, 3 },
    /* Two: 8 at 2/3 and 12 at 1/3. */
    { 2, -6, 0.2F, 28 / 3.0 },
    /* Four, by minimum: 8 and 7 at 1/2, 12 and 11 at 1/4. By product it would be 8.5. */
    { 1.5F, -1.5F, 0.2F, 13.25 / 1.5 },
    /* Eight, all at 1/2: 4 * 0.5 + 4 - 1.5 - 1.5. */
    { -1.5F, 7.5F, 0.65F, 3 },
};

TEST_EACH(fuzzy_moves_when_the_rules_exceed_its_threshold, 2 * HO_COUNT(cases))
{
    bool moves = _i % 2;
    __auto_type c = cases[_i / 2];
    struct desk desk = open_desk(
        format("fuzzy { threshold = %f }", fmin(c.twelfths / 12 + (moves ? -1e-4 : 1e-4), 1)));
    struct ho_report report = report_at(0, c.margin_db, c.sinr_db, c.load);

    ck_assert_int_eq(desk.model->decide(desk.policy, desk.host, &report), moves ? 2 : HO_STAY);
    ho_run_close(desk.run);
}

TEST(fuzzy_is_consulted_only_near_a_neighbour)
{
    story("setting { B = steps(-86.5, 1, -85.5), duration_s = 1.15,"
          " policy = policy.fuzzy { threshold = 0 } }");
    ck_assert_str_eq(rows(HANDOVERS), "1000|2");
}
