#include "test/harness.h"
#include "traces/store/trace.h"

#include <lauxlib.h>

TEST(every_module_is_listed_and_described_with_all_its_parameters)
{
    const char *list = shell("hosim list").out, *page = shell("hosim describe module").out;

    for (const struct ho_module *const *m = ho_builtin_registry.modules; *m; m++) {
        assert_contains(list, format("%s ", ho_module_path(*m).text));
        ck_assert_msg((*m)->doc && *(*m)->doc, "%s has no help", ho_module_path(*m).text);
        for (const struct ho_param *param = (*m)->params; param->name; param++)
            ck_assert(param->type == HO_PARAM_BASE || strstr(page, format("  %s ", param->name)));
        for (const luaL_Reg *method = (*m)->methods; method && method->name; method++)
            assert_contains((*m)->doc, format("`%s(", method->name));
    }
}

/* An example must survive a paste: argp has not folded it, and it needs no script of the user's. */
TEST(the_examples_of_every_command_can_be_pasted)
{
    const char *examples =
        shell("for command in $(hosim --help | awk '/^  [a-z]/ { print $1 }'); do "
              "hosim $command --help | sed '1,/^Example/d'; done")
            .out;

    assert_contains(examples, "  hosim run highway\n");
    write_file("examples", examples);
    ck_assert_str_eq(shell("grep -E '^[^ ]|\\.lua' examples").out, "");
}

TEST(every_command_tells_the_version)
{
    ck_assert_str_eq(succeed("for command in '' $(hosim --help | awk '/^  [a-z]/ { print $1 }'); "
                             "do hosim $command --version 2>&1; done | uniq"),
                     "hosim " HO_VERSION "\n");
}

static const char *const tracing[] = { "run", "sweep", "replay" };

TEST_EACH(the_help_of_trace_names_every_level, HO_COUNT(tracing))
{
    const char *help = succeed(format("hosim %s --help | grep -A2 -e --trace=", tracing[_i]));

    for (int level = 0; level < HO_LEVEL_NEVER; level++)
        assert_contains(help, ho_choice_name(HO_LEVELS, level).text);
}

static const char *const descriptions[][2] = {
    { "pathloss.log_distance", "| `exponent` | a number from 0 to 10; default 3 |" },
    { "trigger", "; required |" },
    { "cell", "Methods: `off()`, `on()`" },
    { "topic.handover", "| `source` | cell |" },
    { "table.handovers", "| `source` | id |" },
    { "table.packets", "level `full`" },
    { "table.runs", "| `status` | TEXT | `running`" },
    { "table.ping_pongs", "`run`, `ue`, `source`, `target`" },
    { "query.timeline", "`interruption_ms`" },
    { "machine.link", "in_sync --> out_of_sync: n310" },
};

TEST_EACH(each_sort_of_thing_is_described, HO_COUNT(descriptions))
{
    const char *page = shell("hosim describe --markdown %s", descriptions[_i][0]).out;

    assert_contains(page, descriptions[_i][1]);
}

TEST(a_diagram_has_only_the_states_of_its_kind)
{
    ck_assert_int_eq(shell("hosim describe machine.daps | grep -q dual").status, 0);
    ck_assert_int_eq(shell("hosim describe machine.basic | grep -q dual").status, 1);
}

TEST(a_kind_lists_only_its_own)
{
    ck_assert_str_eq(shell("hosim list policy | grep -o '^[a-z]*' | uniq").out, "policy\n");
}

TEST(help_fits_a_terminal)
{
    const char *pages[][2] = { { "list", "policy.a3" },          { "describe module", "ttt_ms" },
                               { "describe topic", "t_ms" },     { "describe table", "handovers" },
                               { "describe query", "timeline" }, { "--help", "sweep" } };

    for (int i = 0; i < HO_COUNT(pages); i++) {
        assert_contains(succeed(format("hosim %s >page && cat page", pages[i][0])), pages[i][1]);

        struct outcome too_wide = shell("LC_ALL=C.UTF-8 grep '.\\{101\\}' page");

        ck_assert_msg(too_wide.status == 1, "too wide: %.300s", too_wide.out);
    }
}

static const char *const mistakes[][2] = {
    { "list polcy", "did you mean \"policy\"?" },
    { "describe policy.stronges", "did you mean \"policy.strongest\"?" },
    { "describe cell zzzzzzzz", "see `hosim list`" },
    { "describe", "give a name" },
};

TEST_EACH(an_unknown_name_is_refused, HO_COUNT(mistakes))
{
    struct outcome outcome = shell("hosim %s", mistakes[_i][0]);

    ck_assert_int_eq(outcome.status, 2);
    ck_assert_str_eq(outcome.out, "");
    assert_contains(outcome.err, mistakes[_i][1]);
}

TEST(the_generated_pages_are_current)
{
    struct outcome outcome = shell("\"$SOURCE/tools/gen/manual.sh\" hosim . && for page in *.md; "
                                   "do cmp $page \"$SOURCE/doc/$page\" || exit; done");

    ck_assert_msg(!outcome.status, "run `make doc`: %s%s", outcome.out, outcome.err);
}
