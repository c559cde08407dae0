#include "policies/ml/forest.h"
#include "test/harness.h"
#include "traces/store/model.h"

#define TRAIN "hosim train walk.lua --policy prqf -o p.model "
#define RUN "hosim run walk.lua --policy prqf --trace full -o trace.db "
#define DECISIONS "SELECT ue, t_ms, target, gate, stay_value FROM decisions WHERE run = %d"

static void write_walk(void)
{
    write_file(
        "walk.lua",
        "local c = carrier { shadowing = shadowing.map { sigma_db = 6 } }\n"
        "for i = 0, 3 do cell { carrier = c, x_m = 300 * i } end\n"
        "for i = 1, 5 do ue { mobility = mobility.linear { y_m = 30 * i, vx_mps = 30 } } end\n"
        "simulation { duration_s = 30, policies = { policy.prqf {\n"
        "  rounds = 30, gate_episodes = 10, episodes = 3, epsilon = 0.3 } } }");
}

static struct outcome expect(int status, const char *command)
{
    struct outcome outcome = shell("%s", command);

    ck_assert_msg(outcome.status == status, "%s: %s", command, outcome.err);
    return outcome;
}

static const char *stored(const char *figure)
{
    return shell("sqlite3 p.model \"SELECT value FROM figures WHERE name = '%s'\"", figure).out;
}

TEST(prqf_moves_only_through_an_open_gate_and_the_same_after_loading)
{
    write_walk();
    ck_assert_str_eq(expect(0, TRAIN).err, "");
    expect(0, RUN "policy.prqf.model=p.model && " RUN);
    ck_assert_double_gt(number("SELECT handovers FROM summary"), 3);
    ck_assert_double_ge(number("SELECT min(gate) FROM decisions WHERE target"), 0.8);
    ck_assert_double_gt(number("SELECT avg(gate < 0.8) FROM decisions"), 0.5);
    ck_assert(!strcmp(rows(DECISIONS, 1), rows(DECISIONS, 2)));
}

/* For two seconds of every four the other cell leads by 10 dB. The level falls steadily, and shows
 * the gate which sample of the twenty it is. */
static const struct {
    const char *overrides;
    int sample;
} teachers[] = {
    { "policy.prqf.ttt_ms=0", 0 },
    { "policy.prqf.ttt_ms=100", 1 },
    { "policy.prqf.ttt_ms=250", 2 },
    { "policy.prqf.ttt_ms=100 handover.report_delay_ms=20", 1 },
};

TEST_EACH(the_gate_learns_the_sample_on_which_a3_fires, HO_COUNT(teachers))
{
    write_file("walk.lua",
               "local a, b = {}, {}\n"
               "for turn = 0, 60 do\n"
               "  local strong, weak = turn % 2 == 1 and b or a, turn % 2 == 1 and a or b\n"
               "  for t = 0, 1 do\n"
               "    local t_s = math.max(0, 2 * turn - 0.05 + 1.99 * t)\n"
               "    table.insert(strong, { t_s, -70 - 5 * t })\n"
               "    table.insert(weak, { t_s, -80 - 5 * t })\n"
               "  end\n"
               "end\n"
               "cell { levels = a } cell { levels = b } ue {}\n"
               "measurement { sample_ms = 100, period_ms = 100, filter_k = 0 }\n"
               "handover { preparation_ms = 20, execution_ms = 20 }\n"
               "link_failure { enabled = false }\n"
               "simulation { duration_s = 121, policies = { policy.prqf { rounds = 40, episodes = "
               "0, epsilon = 0 } } }");
    expect(0, format(TRAIN "%s && " RUN "policy.prqf.model=p.model", teachers[_i].overrides));
    ck_assert_str_eq(stored("gate_samples_fired"), "60.0\n");
    ck_assert_str_eq(stored("gate_auc"), "1.0\n");
    ck_assert_double_eq(number("SELECT min(t_ms) FROM decisions WHERE gate > 0.8"),
                        2000 + 100 * teachers[_i].sample);
}

TEST(a_gate_needs_a3_to_fire)
{
    write_walk();
    assert_contains(expect(2, TRAIN "policy.prqf.offset_db=100").err,
                    "the gate has too little to learn from");
}

TEST(a_gate_made_for_other_features_is_refused)
{
    write_walk();
    expect(0, TRAIN "&& sqlite3 p.model \"UPDATE features SET name = 'z_m' WHERE rowid = 2\"");
    assert_contains(expect(2, RUN "policy.prqf.model=p.model").err,
                    "p.model: the model was made for other features: its gate has z_m where the "
                    "policy has y_m");
}

TEST(hosim_model_shows_a_model_and_exports_its_trees)
{
    struct ho_error error = { 0 };

    write_walk();
    expect(0, TRAIN "&& mv p.model first.model");

    struct ho_knowledge *k = ho_model_load("first.model", &error);

    ho_know_fact(k, "it's", "\033A");
    ck_assert(ho_model_save(k, "p.model", &error));

    const char *shown = expect(0, "hosim model p.model >shown && tr -s ' ' <shown").out;

    assert_contains(shown, "\npolicy prqf\n");
    assert_contains(shown, "\nseeds 2000000000 to 2000000012\n");
    assert_contains(shown, "\nit's A\n");
    assert_contains(shown, "\ngate on_nr 0 1 0\n");
    assert_contains(shown, "\ngate_auc 0.");
    assert_contains(shown, "\ngate_held_out_loss 30 0.");
    ck_assert(!strcmp(expect(0, "hosim model p.model --export gate").out,
                      format("%s\n", ho_forest_export(&k->scope, k, "gate"))));
    ho_knowledge_free(k);
    assert_contains(expect(2, "hosim model p.model --export q").err, "has no trees called \"q\"");
    assert_contains(expect(2, "hosim model walk.lua").err, "not a model");
    expect(2, "hosim model");
}
