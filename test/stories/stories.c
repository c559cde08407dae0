/* Plays each story of each Lua file in a folder beside this one. story.lua says how one is told. */
#include "test/harness.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

static glob_t find_stories(void)
{
    glob_t files = { 0 };

    glob(format("%s/test/stories/*/*.lua", getenv("SOURCE")), 0, NULL, &files);
    return files;
}

static int count_files(void)
{
    glob_t files = find_stories();
    int count = (int)files.gl_pathc;

    globfree(&files);
    return count;
}

/* Returns whether all is as the line says. */
static bool check(const char *title, char *line)
{
    const char *kind = strsep(&line, "\t"), *subject = strsep(&line, "\t");
    bool explains = !strcmp(kind, "explain");
    const char *found = explains ? succeed(format("hosim explain trace.db --ue 1 --at %s", subject))
                                 : rows("%s", subject);

    if (explains ? strstr(found, line) != NULL : !strcmp(found, line))
        return true;
    fprintf(stderr, "%s\n  %s\n  expected: %s\n  found:    %s\n", title, subject, line, found);
    return false;
}

TEST_EACH(each_story_of_a_file_holds, count_files())
{
    glob_t files = find_stories();
    const char *path = format("%s", files.gl_pathv[_i]), *source = getenv("SOURCE");
    int telling = 1, faults = 0;

    globfree(&files);
    for (;; telling++) {
        remove("trace.db");

        char *lines =
            (char *)printed_by_play(format("telling = %d include [[%s/test/stories/story.lua]] "
                                           "include [[%s/test/stories/setting.lua]]"
                                           "include [[%s]] if not story_told then cell {} end",
                                           telling, source, source, path));
        const char *title = strsep(&lines, "\n");

        if (!*title)
            break;
        ck_assert_msg(*lines, "%s: %s expects nothing", path, title);
        while (*lines)
            faults += !check(format("%s: %s", strrchr(path, '/') + 1, strchr(title, '\t') + 1),
                             strsep(&lines, "\n"));
    }
    ck_assert_msg(telling > 1 && !faults, "%s: %d stories, %d faults", path, telling - 1, faults);
}
