#include "core/base/suggest.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST = 64 };

static int least(int a, int b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, changes and swaps of neighbours, whatever the letter case. */
static int edits(const char *a, int m, const char *b, int n)
{
    int d[LONGEST + 1][LONGEST + 1];

    for (int i = 0; i <= m; i++)
        for (int j = 0; j <= n; j++) {
            if (!i || !j) {
                d[i][j] = i + j;
                continue;
            }
            int change = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);

            d[i][j] = least(least(d[i - 1][j], d[i][j - 1]) + 1, d[i - 1][j - 1] + change);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                d[i][j] = least(d[i][j], d[i - 2][j - 2] + 1);
        }
    return d[m][n];
}

/* Whether the name is the word with a unit after it or a path before it, or has another unit. */
static bool same_stem(const char *word, int m, const char *name, int n)
{
    const char *unit = strrchr(name, '_');
    size_t stem = unit ? (size_t)(unit - name) : 0;

    if (n > m && name[n - m - 1] == '.' && !strcmp(name + n - m, word))
        return true;
    return stem && !strncmp(word, name, stem) && (!word[stem] || word + stem == strrchr(word, '_'));
}

void ho_suggest(struct ho_suggestion *suggestion, const char *name)
{
    int m = (int)strnlen(suggestion->word, LONGEST), n = (int)strnlen(name, LONGEST);
    int distance = edits(suggestion->word, m, name, n);

    if (same_stem(suggestion->word, m, name, n))
        distance = least(distance, 2);
    else if (distance > least((m + 1) / 3, 3))
        return;
    if (!*suggestion->best.text || distance < suggestion->distance) {
        snprintf(suggestion->best.text, sizeof suggestion->best.text, "%s", name);
        suggestion->distance = distance;
    }
}

struct ho_phrase ho_suggestion_hint(const struct ho_suggestion *suggestion)
{
    struct ho_phrase hint = { "" };

    if (*suggestion->best.text)
        snprintf(hint.text, sizeof hint.text, "; did you mean \"%.160s\"?", suggestion->best.text);
    return hint;
}
