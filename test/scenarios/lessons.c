/* Each lesson's page works out an answer by hand, and shows a query that prints it. test/manual
 * plays them, and test/viewer/lessons.test.js reads the answers in a browser. */
#include "test/harness.h"

/* Runs the commands for each lesson, which is $name, with its $script and its $page. */
static void for_each_lesson(const char *commands)
{
    struct outcome all =
        shell("for script in \"$SOURCE\"/scenarios/lessons/*.lua; do "
              "name=$(basename \"$script\" .lua); page=$SOURCE/doc/lessons/$name.md; "
              "{ %s; } || { echo \"in $name\" >&2; exit 1; }; done",
              commands);

    ck_assert_msg(!all.status, "%s", all.err);
}

TEST(a_lesson_is_in_the_index_and_serves_its_own_script)
{
    for_each_lesson("grep -qF \"($name.md)\" \"$SOURCE/doc/lessons/README.md\" && "
                    "test \"$(grep '^hosim serve' \"$page\")\" = \"hosim serve lessons/$name\" && "
                    "grep -q '^[$] hosim query' \"$page\" && cmp \"$page\" \"${script%.lua}.md\"");
}

TEST(a_lesson_runs_at_both_ends_of_all_its_sliders)
{
    for_each_lesson(
        "hosim sweep \"$script\" -o $name.db $(sed -n "
        "'s/.*param(\"\\([a-z_]*\\)\".*min = \\([-0-9.]*\\), max = "
        "\\([-0-9.]*\\).*/\\1=\\2,\\3/p' \"$script\") && "
        "test $(sqlite3 $name.db \"SELECT count(*) FROM runs WHERE status = 'complete'\") -ge 2");
}
