/* "Did you mean ...?" Start with the misspelt word, offer each known name, then take the hint. */
#pragma once

#include "core/base/scope.h"

struct ho_suggestion {
    const char *word;
    struct ho_phrase best;
    int distance;
};

void ho_suggest(struct ho_suggestion *suggestion, const char *name);

/* `; did you mean "name"?`, or nothing if no name was close. */
struct ho_phrase ho_suggestion_hint(const struct ho_suggestion *suggestion);
