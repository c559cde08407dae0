/* The examples that users copy must work. FIGURES=1 prints how each block was played. */
#include "test/harness.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

/* Scripts that read the user's own files are tried by the readers' tests. */
#define NEEDS_FILES "'\\.file *{\\|path *=\\|\\.\\.\\.'"

/* Under the sanitizers they are cut short. One has a length of its own, and two are whole cities.
 */
TEST(every_scenario_runs)
{
    struct outcome runs = shell(
        "for script in $(grep -rl --include='*.lua' --exclude-dir=lib simulation "
        "\"$SOURCE/scenarios\"); do "
        "case $script in */blind_paper.lua) cut= ;; */metropolis.lua) cut='sites=7 ues=10' ;; "
        "*/town.lua) cut='buildings=1000 sites=7' ;; "
        "*) cut='%s' ;; esac; grep -q %s $script || "
        "hosim run $script $cut --trace summary -o trace.db || exit; done",
        has_time() ? "" : "simulation.warmup_s=0 simulation.duration_s=3", NEEDS_FILES);

    ck_assert_msg(!runs.status, "%s", runs.err);
    ck_assert_double_ge(number("SELECT count(*) FROM summary WHERE handovers > 0"), 4);
}

/* Pages are the same under the sanitizers, and what they call has suites of its own. */
#ifndef __SANITIZE_ADDRESS__
#define PLAY "\"$SOURCE/test/manual/play.sh\" "

static char **pages;

/* Tests start in the source tree. The page on ns-3 needs it, so `make test-ns3` plays that one. */
static int find_pages(void)
{
    static glob_t found;
    int count = 0;

    if (glob("{README,doc/*,doc/*/*,doc/*/*/*}.md", GLOB_BRACE, NULL, &found))
        return 1;
    pages = found.gl_pathv;
    for (char **page = pages; *page; page++)
        if (strcmp(*page, "doc/ns3.md") != 0)
            pages[count++] = *page;
    return count;
}

TEST_EACH(a_page_works_as_written, find_pages())
{
    ck_assert_msg(pages, "there is no manual in the folder where the tests started");

    struct outcome played = shell(PLAY "\"$SOURCE/%s\"", pages[_i]);

    ck_assert_msg(!played.status, "%.3000s", played.err);
    if (getenv("FIGURES"))
        ck_assert(fputs(played.out, stdout) >= 0 && !fflush(stdout));
}

/* A page with a fault, and what must be said of it. */
static const char *const faults[][2] = {
    { "```sh\nhosim run absent.lua\ntrue\n```\n", "page.md:1: this failed" },
    { "Text.\n\n    hosim lsit\n", "page.md:3: this failed" },
    { "```sh\nhosim lsit | cat\n```\n", "there is no command" },
    { "```lua\nhandover { knd = 'daps' }\n```\n", "did you mean \"kind\"" },
    { "```console\n$ echo 1\n2\n```\n", "is not what is printed" },
    { "```console\n$ false\n$ echo 1\n1\n```\n", "this failed" },
    { "```lua\ncell {}\n```\n```sql\nSELECT x FROM runs\n```\n", "page.md:4: this failed" },
    { "- A list:\n  ```sh\n  false\n  ```\n", "page.md:2: this failed" },
    { "```ruby\nputs 1\n```\n", "nothing runs this block" },
    { "```\nhosim list\n```\n", "nothing runs this block" },
    { "```text\nhosim list\n```\n", "belong in a console block" },
    { "Save this as `a.lua`:\n\n```lua\ncell {}\n```\n", "no command uses a.lua" },
    { "Then `make tset`.\n", "make knows nothing of tset" },
    { "Text.\nThen `hosim run absent.lua`.\n", "page.md:2: this failed" },
    { "```python\nprint(1)\n```\n", "only the Python of" },
    { "```sh\ntrue\n", "never ends" },
};

TEST_EACH(a_faulty_page_fails, HO_COUNT(faults))
{
    write_file("page.md", faults[_i][0]);

    struct outcome played = shell(PLAY "\"$PWD/page.md\"");

    ck_assert_int_ne(played.status, 0);
    assert_contains(played.err, faults[_i][1]);
}
#endif
