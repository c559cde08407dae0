#include "test/policies/reports.h"

/* The neighbour's margin runs in a line to `margin_db`, but for a jump in the last step. That adds
 * 7.5 / 340 of itself to the slope of each step, and so 15 / 68 to that of a second. */
static const struct {
    const char *settings;
    float margin_db, db_per_s, jump_db, load;
    double lead_db;
} cases[] = {
    { "", 4, 0, 0, 0, 4 },
    { "", -1, 5, 0, 0, 4 },
    { "", 5, -3, 0, 0, 2 },
    { "", 5, 0, 0, 0.5F, 2 },
    { "", 0, 0, 6.8F, 0, 6.8 + 1.5 },
    { "ahead_s = 2, full_load_db = 12,", 1, 2, 0, 0.25F, 2 },
};

TEST_EACH(ismm_moves_when_the_score_leads_by_its_margin, 2 * HO_COUNT(cases))
{
    bool moves = _i % 2;
    __auto_type c = cases[_i / 2];
    struct desk desk = open_desk(
        format("ismm { %s margin_db = %f }", c.settings, c.lead_db + (moves ? -1e-3 : 1e-3)));
    int target = 0;

    for (int step = 0, last = 20; step <= last; step++) {
        float margin_db =
            c.margin_db + (step < last ? c.db_per_s * (float)(step - last) / 10 : c.jump_db);
        struct ho_report report = report_at(step, margin_db, 0, c.load);

        target = desk.model->decide(desk.policy, desk.host, &report);
    }
    ck_assert_int_eq(target, moves ? 2 : HO_STAY);
    ho_run_close(desk.run);
}

TEST_EACH(the_stand_ins_say_what_they_are, 2)
{
    assert_contains(shell("hosim describe policy.%s", _i ? "qml" : "ismm").out, "stand-in");
}
