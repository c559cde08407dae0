/* What `hosim explain` must say of a story, at each trace level. */
#pragma once

#include "test/stories/explained.h"

/* With single spaces, so that cases need not mind the columns. */
static inline const char *squeezed(double at_s)
{
    write_file("answer", explained(1, at_s));
    return shell("tr -s ' \\n' ' ' <answer").out;
}

static const char *const levels[] = { "summary", "events", "full" };

static inline void run_at(const char *level, const char *scenario)
{
    write_file("story.lua",
               format("include [[%s/test/stories/setting.lua]] %s", getenv("SOURCE"), scenario));
    ck_assert_int_eq(shell("hosim run story.lua --trace %s -o trace.db", level).status, 0);
}

enum { SUMMARY = 1, EVENTS = 2, FULL = 4, DETAILED = EVENTS | FULL, ANY = SUMMARY | DETAILED };

struct account {
    const char *scenario;
    double at_s;
    int levels;
    const char *says[6]; /* or, after "!", does not say */
};

static inline void check_account(const struct account *account)
{
    for (int level = 0; level < HO_COUNT(levels); level++) {
        if (!(account->levels & 1 << level))
            continue;
        run_at(levels[level], account->scenario);

        const char *text = squeezed(account->at_s);

        for (const char *const *part = account->says; *part; part++)
            ck_assert_msg(**part == '!' ? !strstr(text, *part + 1) : !!strstr(text, *part),
                          "%s: %s", *part, text);
    }
}
