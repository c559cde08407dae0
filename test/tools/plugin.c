#include "models/run/plugin_check.h"
#include "test/harness.h"
#include "tools/library/hosim.h"

#define SCRIPT                                                         \
    "cell { levels = {{0, -80}} }\n"                                   \
    "cell { levels = {{0, -90}, {10, -70}} } ue {}\n"                  \
    "measurement { sample_ms = 200, period_ms = 200, filter_k = 0 }\n" \
    "simulation { duration_s = 10 }\n"
#define RUN "hosim run s.lua -o trace.db --plugin margin.so "

/* Builds one of the manual's plugins, changed by a sed script. */
static void build(const char *name, const char *change)
{
    struct outcome built = shell(
        "awk '/^Save this as|Save this as/ { on = /`%s.c`/ } /^```/ { code = on && /c$/; next } "
        "code' \"$SOURCE/doc/plugins.md\" | sed '%s' >p.c && cc -O2 -Wall -Werror -shared "
        "-fPIC p.c $(pkg-config --cflags --libs hosim) -o %s.so",
        name, change, name);

    ck_assert_msg(!built.status, "%s", built.err);
    write_file("s.lua", SCRIPT);
}

static const char *output_of(const char *command)
{
    struct outcome done = shell("%s", command);

    ck_assert_msg(!done.status, "%s: %s", command, done.err);
    return done.out;
}

static void assert_refused(const char *command, const char *why)
{
    struct outcome refused = shell("%s", command);

    ck_assert_int_eq(refused.status, 2);
    assert_contains(refused.err, why);
}

/* The lead is 2 dB for each second after the fifth, so it first passes 4.9 dB at the tick of 7.6 s.
 */
TEST(a_policy_has_parameters_help_and_a_topic)
{
    build("margin", "");
    write_file("s.lua", SCRIPT "on('lead', function(l) print('heard', l.ue.id, l.t_ms) end)");
    assert_contains(output_of(RUN "--policy margin policy.margin.margin_db=4.9"), "heard\t1\t7600");
    ck_assert_str_eq(rows("SELECT t_ms, ue, round(lead_db, 3) FROM leads"), "7600|1|5.2");
    ck_assert_double_eq(number("SELECT report_ms FROM handovers"), 7600);
    ck_assert_double_eq(number("SELECT value FROM parameters WHERE name GLOB '*margin_db'"), 4.9);
    assert_contains(output_of("hosim describe policy.margin --plugin margin.so"), "default 3");
    assert_contains(output_of("hosim list --plugin margin.so table"), "table.leads");
    assert_refused(RUN "--policy margin policy.margin.margin_db=31", "from 0 to 30");
    assert_refused("hosim run s.lua --policy margin", "lead");
}

TEST(a_path_loss_model_meets_its_formula)
{
    build("wall", "");
    write_file("s.lua", "carrier { pathloss = param('loss', 'friis') } cell { z_m = 1.5 }\n"
                        "ue { x_m = 200 } ue { x_m = 400 } simulation { duration_s = 1 }");
    output_of("hosim sweep s.lua --plugin wall.so loss=friis,wall --trace events -o trace.db");
    ck_assert_str_eq(
        rows("SELECT round(max(rsrp_dbm) - min(rsrp_dbm), 3) FROM samples GROUP BY ue"), "0; 15");
}

TEST(a_plugin_built_anew_makes_new_runs_only_where_it_is_used)
{
    build("margin", "");
    output_of("hosim run s.lua -o trace.db && " RUN "--policy margin");
    assert_contains(output_of(RUN "--policy margin"), "already run 2");
    build("margin", "s/return best->cell/return HO_STAY/");
    assert_contains(output_of(RUN), "already run 1");
    assert_contains(output_of(RUN "--policy margin"), "Run 3");
    ck_assert_str_eq(rows("SELECT handovers FROM summary ORDER BY run"), "1; 1; 0");
    ck_assert_str_eq(rows("SELECT count(*), count(DISTINCT hash) FROM inputs"), "2|2");
    ck_assert_double_eq(number("SELECT count(DISTINCT world) FROM runs"), 1);
}

TEST(its_table_is_merged_and_replaced_without_it)
{
    build("margin", "s/\"leads\"/\"order\"/; s/REAL, t_ms/REAL, from/");
    output_of(RUN "--policy margin && " RUN "--policy margin --trace full -o full.db && "
                  "hosim merge full.db -o trace.db");
    ck_assert_str_eq(rows("SELECT level, \"from\" FROM \"order\" LEFT JOIN runs USING (run)"),
                     "full|6600");
}

TEST(it_works_in_tune_and_replay)
{
    build("margin", "");
    write_file("log.csv",
               "t_s,cell,rsrp_dbm\n0,1,-80\n0,2,-90\n1,1,-80\n1,2,-60\n2,1,-80\n2,2,-60\n");
    assert_contains(output_of("hosim replay log.csv --plugin margin.so --policy margin"), "margin");
    assert_contains(
        output_of("hosim tune s.lua policy.margin.margin_db=1:9 --policy margin --plugin "
                  "margin.so --maximise mean_rate_mbps --grid --trials 2 --seeds 2 -o trace.db"),
        "margin_db=1");
}

static const char *const faults[][2] = {
    { "$a void f(void); void g(void) { f(); }", "undefined symbol: f" },
    { "s/\"policy\", \"margin\"/\"policy\", \"a3\"/", "margin.so: there is already a policy.a3" },
    { "s/\"policy\", /\"polcy\", /", "\"polcy\" is not a kind" },
    { "s/\"leads\"/\"Handovers\"/", "the table of topic \"handover\"" },
    { "s/.decide = decide/.finish = (void *)decide/", "policy.margin needs `decide`" },
    { "s/.triggers = triggers/.finish = (void *)triggers/",
      "needs `triggers`, or no UE will report" },
    { "s/^    if (!report->count/host->is_greedy(host, 0); &/",
      "named UE 0, but they count from 1 to 1" },
    { "s/^    if (!report->count/host->cell(host, 3); &/",
      "named cell 3, but they count from 1 to 2" },
    { "s/^    if (!report->count/host->configure(host, 1, 0, NULL); &/", "named trigger 0" },
    { "s/= HO_PERIODIC/= HO_A3, .ttt_ms = -5/", "ttt_ms or report_interval_ms is negative" },
    { "s/return 1;/return 100;/", "`triggers` must return their number" },
    { "s/^    if (!report->count/host->memory(host, 1); &/", "has no `ue_size`" },
    { "s/.decide = decide/&, .train = (void *)decide/", "both `train` and `load`" },
    { "s/.decide = decide/&, .train = (void *)decide, .load = (void *)decide/",
      "start with HO_LEARNED_PARAMS" },
    { "s/\"policy\", /\"mobility\", /",
      "needs HO_MODULE(ho_mobility_model, ...), and has ho_policy_model" },
    { "s/\"margin\")/\"my,own\")/", "not \"my,own\"" },
    { "s/HO_NAMED(.*), .doc/.params = param_table, .doc/", "must start with HO_NAMED" },
    { "s/\"leads\"/\"runs\"/", "the name \"runs\" is a trace's own" },
    { "s/\"leads\"/\"Summary\"/", "the name \"Summary\" is a trace's own" },
    { "s/\"leads\"/\"timeline\"/", "the name \"timeline\" is a trace's own" },
    { "s/\"leads\"/\"ues_by_run\"/", "the name \"ues_by_run\" is a trace's own" },
    { "s/\"leads\"/\"sqlite_leads\"/", "margin.so: a trace cannot hold its tables" },
    { "s/REAL, lead_db/REAL, run/", "duplicate column name: run" },
    { "2,$d", "margin.so: this plugin has no HO_MODULE" },
    { "1!d; s/.*/int x;/", "margin.so: not a plugin; its source must include" },
};

TEST_EACH(a_faulty_plugin_is_refused, HO_COUNT(faults))
{
    build("margin", faults[_i][0]);
    assert_refused(RUN "--policy margin", faults[_i][1]);
}

/* A kind, the members of a descriptor that lacks something, and what that is. */
static const char *const gaps[][3] = {
    { "antenna", ".radiate = f", "both `mount` and `radiate`" },
    { "antenna", ".mount = ho_lobe_mount, .radiate = f", "parameters that start with HO_LOBE" },
    { "area", ".draw = f", "all of `draw`" },
    { "distribution", "", "`draw`" },
    { "fading", "", "`fade`" },
    { "mobility", ".prepare = f", "`next`" },
    { "pathloss", "", "`loss` or `states`" },
    { "rate", "", "`rate`" },
    { "shadowing", "", "just one of `settings` and `shade`" },
    { "shadowing", ".settings = f", "parameters that start with HO_SHADOWING" },
    { "traffic", ".next = f", "parameters that start with HO_PACKET" },
    { "traffic", ".fluid = f", "parameters that start with HO_TRAFFIC" },
};

TEST_EACH(a_model_that_lacks_a_part_is_refused, HO_COUNT(gaps))
{
    const char *kind = gaps[_i][0];

    write_file("p.c",
               format("#include <hosim/plugin.h>\n#define PARAMS(X)\nHO_PARAMS(PARAMS);\n"
                      "#define f (void *)ho_note\n"
                      "HO_MODULE(ho_%s_model, mine) = { { HO_NAMED(\"%s\", \"mine\") }, %s };",
                      kind, kind, gaps[_i][1]));
    assert_refused("cc -shared -fPIC p.c $(pkg-config --cflags --libs hosim) -o p.so && "
                   "hosim list --plugin p.so",
                   format("p.so: %s.mine needs %s", kind, gaps[_i][2]));
}

TEST(the_built_in_modules_keep_the_same_contracts)
{
    struct ho_scope scope = { 0 };

    for (const struct ho_module *const *m = ho_builtin_registry.modules; *m; m++) {
        bool makes = (*m)->role == HO_ENTITY;
        const char *type = makes ? "ho_module" : format("ho_%s_model", (*m)->kind);

        /* Readers of movement files are not for plugins, and policy.none wants no reports. */
        if ((*m)->name && strcmp((*m)->kind, "movement") != 0 &&
            strcmp(ho_module_path(*m).text, "policy.none") != 0)
            ck_assert_msg(!ho_contract_breach(&scope, *m, type), "%s %s", ho_module_path(*m).text,
                          ho_contract_breach(&scope, *m, type));
    }
    ho_scope_close(&scope);
}

TEST(a_copy_of_a_built_in_module_may_keep_its_symbol)
{
    build("margin", "s/policy_margin/policy_a3/");
    assert_contains(output_of(RUN "--policy margin"), "policy margin");
}

static const char *const endless[][2] = {
    { "s/leg->start_s + p->wait_s/p->wait_s/", "ended at 10 s a leg that starts at 20 s" },
    { "s/ + p->wait_s//; s/+= p->spacing_m/+= 0/", "makes over 100000 legs a second at 0 s" },
};

TEST_EACH(movement_that_would_never_get_on_is_refused, HO_COUNT(endless))
{
    assert_refused(format("hosim new plugin bus --kind mobility >said && sed -i '%s' bus.c && "
                          "sed 1d said | sh -e",
                          endless[_i][0]),
                   endless[_i][1]);
}

TEST(a_build_older_than_its_source_is_noted)
{
    build("margin", "");
    ck_assert_str_eq(shell("touch -r margin.so margin.c && " RUN).err, "");
    assert_contains(shell("touch -d 2001-01-01 margin.so && " RUN).err,
                    "margin.so is older than margin.c");
}

/* These tests are such a program. */
TEST(a_program_with_the_static_library_is_refused)
{
    build("margin", "");

    struct ho_simulator *simulator =
        ho_open(&(struct ho_options){ "s.lua", .plugins = (const char *[]){ "margin.so", NULL } });

    assert_contains(ho_last_error(simulator), "must link libhosim.so");
    ho_close(simulator);
}

TEST(another_interface_or_another_file_is_refused)
{
    output_of("mkdir old && cp -r \"$(pkg-config --variable=includedir hosim)/hosim\" old && "
              "sed -i 's/\"[0-9]*\", ho_interface/\"1\", ho_interface/' old/hosim/module.h");
    build("margin", "");
    output_of("cc -shared -fPIC -Iold p.c $(pkg-config --libs hosim) -o margin.so");
    assert_refused(RUN, "margin.so: built for interface 1,");
    assert_refused("hosim run s.lua --plugin p.c", "cc -O2 -shared -fPIC p.c $(");
    assert_refused("hosim run s.lua --plugin s.lua",
                   "s.lua: not a plugin that this hosim can load");
    assert_refused("hosim run s.lua --plugin absent.so", "absent.so: No such file");
    ck_assert_str_eq(shell("ls *.db").out, "");
}

TEST(the_shared_library_exports_only_what_its_headers_declare)
{
    output_of(
        "nm -D --defined-only \"$(pkg-config --variable=libdir hosim)/libhosim.so.0\" >names");
    assert_contains(output_of("cat names"), " ho_open@@HOSIM_0");
    ck_assert_str_eq(shell("grep -vE ' (ho_|HOSIM_0$)' names").out, "");
    ck_assert_str_eq(shell("grep -E 'ho_(rrc|network|phy|run_open)' names").out, "");
}

TEST(a_policy_needs_only_its_own_header_which_shows_no_ue_or_channel)
{
    build("margin", "s/plugin.h/policy.h/");
    output_of(RUN "--policy margin");
    ck_assert_str_eq(shell("cc -E p.c $(pkg-config --cflags hosim) | grep -E 'struct "
                           "ho_(ue|cell|scenario|network|path) [{]'")
                         .out,
                     "");
}

TEST(the_interface_changes_only_with_what_the_public_headers_declare)
{
    const char *number = "mkdir -p b/gen && tools/gen/headers.sh b && cat b/gen/interface.c";

    output_of("for part in core models traces tools; do cp -r \"$SOURCE/$part\" .; done");

    const char *before = output_of(number);

    output_of("sed -i 's/Returns the target/Gives the target/; s/Chooses among/Picks among/' "
              "models/policy/policy.h &&"
              " echo 'int ho_private(void);' | tee -a models/rrc/rrc.h >>models/policy/trigger.h");
    ck_assert_str_eq(output_of(number), before);
    output_of("sed -i 's/int served;/int served, more;/' models/policy/policy.h");
    ck_assert_str_ne(output_of(number), before);
}
