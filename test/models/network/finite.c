/* A value that is not a number is an error, whichever kind of module gave it. */
#include "test/harness.h"

#define MODULE(type, kind, functions)                  \
    "HO_MODULE(" type ", slip) = { { HO_NAMED(\"" kind \
    "\", \"slip\"), .doc = \"A slip.\" }, " functions " };"
#define PLAIN "#define PARAMS(X) X(NUMBER, size, 1, 0, 9, \"Any\")\nHO_PARAMS(PARAMS);\n"
#define PACKETS "#define PARAMS(X) HO_PACKET_PARAMS(X, 100, unset)\nHO_PARAMS(PARAMS);\n"
#define LOSS                                                                                    \
    PLAIN "static void f(const void *s, struct ho_path *p) { HO_EACH_LANE (i) p->loss_db[i] = " \
          "p->track->ue > 6 && p->track->first_sample > 50 ? NAN : 90; }"
#define HANDOVER "at(0.1, function() u:handover(b) end)"

static const struct {
    const char *source, *before, *after, *message;
} slips[] = {
    { LOSS MODULE("ho_pathloss_model", "pathloss", ".loss = f"), "carrier { pathloss = 'slip' }",
      "", "pathloss.slip gave a loss that is not a number, for UE 7 at 0.64 s" },
    { LOSS MODULE("ho_shadowing_model", "shadowing", ".shade = f"),
      "carrier { shadowing = 'slip' }", "", "shadowing.slip gave a loss" },
    { LOSS MODULE("ho_fading_model", "fading", ".fade = f"), "carrier { fading = 'slip' }", "",
      "fading.slip gave a loss" },
    { "#define PARAMS(X) HO_SIGHT_PARAMS(X)\nHO_PARAMS(PARAMS);\n"
      "static void f(const void *s, const struct ho_path *p, struct ho_states *out) { *out = "
      "(struct ho_states){ { NAN } }; }" MODULE("ho_pathloss_model", "pathloss",
                                                ".states = f, .sight_m = 50"),
      "carrier { pathloss = 'slip' }", "", "pathloss.slip gave a probability" },
    { PLAIN
      "static void m(const void *s, const struct ho_cell *c, struct ho_emitter *e, struct ho_mast "
      "*t) {}"
      "static void f(const struct ho_emitter *e, const struct ho_path *p, ho_lanes dbm, ho_lanes "
      "b) { dbm[0] = NAN; }" MODULE("ho_antenna_model", "antenna", ".mount = m, .radiate = f"),
      "cell { antenna = 'slip' }", "", "antenna.slip gave a level" },
    { PLAIN "static void f(const void *s, const struct ho_carrier *c, struct ho_link_block *b) { "
            "b->mbps[3] = NAN; }" MODULE("ho_rate_model", "rate", ".rate = f"),
      "carrier { rate = 'slip' }", "", "rate.slip gave a rate" },
    { PLAIN "static void f(const void *s, struct ho_leg *l) { l->velocity_mps.y = NAN; }" MODULE(
          "ho_mobility_model", "mobility", ".next = f"),
      "", "ue { mobility = 'slip' }", "mobility.slip gave a place, velocity" },
    { PLAIN "static void f(const void *s, struct ho_leg *l) { ho_leg_travel(l, (struct ho_vector){ "
            "9 }, NAN); }" MODULE("ho_mobility_model", "mobility", ".next = f"),
      "", "ue { mobility = 'slip' }", "mobility.slip gave a place, velocity" },
    { PACKETS "static void f(const void *s, struct ho_source *o) { o->at += ho_ms(sqrt(1.0 - "
              "o->count)); }" MODULE("ho_traffic_model", "traffic", ".next = f"),
      "", "ue { traffic = 'slip' }", "traffic.slip gave a time" },
    { PACKETS "static struct ho_fluid f(const void *s) { return (struct ho_fluid){ NAN }; }" MODULE(
          "ho_traffic_model", "traffic", ".fluid = f"),
      "", "ue { traffic = 'slip' }", "traffic.slip gave a rate" },
    { PLAIN "static double f(const void *s, struct ho_rng *r) { return NAN; }" MODULE(
          "ho_distribution_model", "distribution", ".draw = f"),
      "handover { preparation_ms = distribution.slip {} }", HANDOVER,
      "distribution.slip drew a delay" },
    { "#define PARAMS(X) HO_LAYOUT_PARAMS(X, 1)\nHO_PARAMS(PARAMS);\n"
      "static void f(struct ho_sim *sim, void *s) { ho_layout_site(sim, ((params *)s)->cell, 1, 0, "
      "NAN); }"
      "HO_MODULE(ho_module, slip) = { HO_NAMED(\"layout\", \"slip\"), .doc = \"A slip.\", .role = "
      "HO_ENTITY, .make = f };",
      "layout.slip {}", "", "cell.y_m is not a number" },
    { PLAIN "static int t(const void *s, struct ho_trigger *out) { *out = (struct ho_trigger){ "
            ".event = HO_A3, .offset_db = NAN }; return 1; }"
            "static int d(void *s, struct ho_host *h, const struct ho_report *r) { return HO_STAY; "
            "}" MODULE("ho_policy_model", "policy", ".triggers = t, .decide = d"),
      "simulation { policy = 'slip' }", "", "policy.slip set a trigger" },
};

static void build(const char *source)
{
    write_file("p.c", format("#include <hosim/plugin.h>\n%s\n", source));
    succeed("cc -shared -fPIC p.c $(pkg-config --cflags --libs hosim) -lm -o p.so");
}

/* There are UEs enough for threads. */
TEST_EACH(a_plugins_nan_stops_the_run, HO_COUNT(slips))
{
    build(slips[_i].source);
    write_file("s.lua", format("%s cell {} local b = cell { x_m = 90 } local u = ue {}"
                               "for i = 1, 2000 do ue {} end %s simulation { duration_s = 1 }"
                               "measurement { sample_ms = 10 }",
                               slips[_i].before, slips[_i].after));

    struct outcome run = shell("hosim run s.lua --plugin p.so --threads 2 --trace summary");

    assert_contains(run.err, slips[_i].message);
    assert_contains(run.err, "not a number");
    ck_assert_int_eq(run.status, 2);
}

TEST(a_scripts_metric_must_be_a_number)
{
    assert_contains(refusal("cell {} at(1, function() metric('mean', 0 / 0) end)"),
                    "test.lua:1: the value of metric \"mean\" is not a number");
}

/* Of 400 sites in a line, the one that is hardest to foresee is the strongest. */
TEST(a_plugins_loss_is_not_sampled_by_distance_unless_it_says_so)
{
    build(PLAIN "static void f(const void *s, struct ho_path *p) { HO_EACH_LANE (i) p->loss_db[i] "
                "= p->mast->site == 399 ? 60 : 120; }" MODULE("ho_pathloss_model", "pathloss",
                                                              ".loss = f"));
    write_file("s.lua", "carrier { pathloss = 'slip' } layout.grid { columns = 400 } ue {} "
                        "simulation { duration_s = 1 }");
    succeed("hosim run s.lua --plugin p.so -o trace.db");
    ck_assert_str_eq(rows("SELECT DISTINCT cell FROM samples"), "399");
}
