#include "tools/cli/catalogue.h"

#include "core/base/suggest.h"
#include "tools/cli/cli.h"

#include <string.h>

struct visit {
    struct catalogue catalogue;
    int modules; /* the first entries */
    char **words;
    int count;
    void (*show)(struct page *, const struct entry *, bool);
};

void catalogue_add(struct catalogue *catalogue, const char *name, struct entry entry)
{
    struct ho_scope *scope = &catalogue->page.scope;

    entry.path = name ? ho_format(scope, "%s.%s", entry.kind, name) : entry.kind;
    entry.doc = ho_format(scope, "%s", entry.doc ? entry.doc : "");
    HO_PUSH(scope, catalogue->entries, entry);
}

static bool is_kind(const struct visit *visit, const char *word)
{
    HO_EACH (entry, visit->catalogue.entries)
        if (!strcmp(word, entry->kind))
            return true;
    return false;
}

static bool names(const struct visit *visit, const char *word, const struct entry *entry)
{
    const char *dot = strchr(entry->path, '.');

    if (word && dot && !strcmp(word, dot + 1) && !is_kind(visit, word))
        return true;
    return !word || !strcmp(word, entry->path) || !strcmp(word, entry->kind) ||
           (!strcmp(word, "module") && entry < visit->catalogue.entries.at + visit->modules);
}

static void check_word(struct visit *visit, const char *word)
{
    struct ho_suggestion suggestion = { .word = word };
    const char *meant = NULL;

    HO_EACH (entry, visit->catalogue.entries) {
        const char *dot = strchr(entry->path, '.');

        if (names(visit, word, entry))
            return;
        if (!meant && dot && !strcmp(dot + 1, word))
            meant = entry->path; /* the kind was left out */
        ho_suggest(&suggestion, entry->kind);
        ho_suggest(&suggestion, entry->path);
    }
    if (meant)
        snprintf(suggestion.best.text, sizeof suggestion.best.text, "%s", meant);
    ho_raise(&visit->catalogue.page.scope, HO_BAD_INPUT, "nothing is called \"%s\"%s", word,
             *suggestion.best.text ? ho_suggestion_hint(&suggestion).text : "; see `hosim list`");
}

static void show_word(struct visit *visit, const char *word)
{
    const char *kind = "";

    HO_EACH (entry, visit->catalogue.entries)
        if (names(visit, word, entry)) {
            visit->show(&visit->catalogue.page, entry, strcmp(kind, entry->kind) != 0);
            kind = entry->kind;
        }
}

static void pay_visit(void *argument)
{
    struct visit *visit = argument;

    gather_modules(&visit->catalogue);
    visit->modules = visit->catalogue.entries.count;
    gather_trace(&visit->catalogue);
    gather_machines(&visit->catalogue);
    for (int i = 0; i < visit->count; i++)
        check_word(visit, visit->words[i]);
    for (int i = 0; i < visit->count; i++)
        show_word(visit, visit->words[i]);
    if (!visit->count)
        show_word(visit, NULL);
}

int browse(char **words, int count, bool markdown,
           void (*show)(struct page *page, const struct entry *entry, bool first_of_kind))
{
    struct visit visit = {
        .catalogue.page.markdown = markdown, .words = words, .count = count, .show = show
    };

    return run_in_scope(&visit.catalogue.page.scope, pay_visit, &visit);
}
