#include "tools/cli/catalogue.h"

#include "core/base/suggest.h"
#include "tools/cli/cli.h"

#include <string.h>

struct request {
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

char *first_comment(struct ho_scope *scope, const char *source)
{
    char *text = ho_format(scope, "%s", "");

    for (const char *line = strstr(source, "-- ");
         line && !strncmp(line, "-- ", 3) && line[3] != ' ';) {
        int length = (int)strcspn(line, "\n");

        text = ho_format(scope, "%s%s%.*s", text, *text ? " " : "", length - 3, line + 3);
        line += length + (line[length] != 0);
    }
    return text;
}

static bool is_kind(const struct request *request, const char *word)
{
    HO_EACH (entry, request->catalogue.entries)
        if (!strcmp(word, entry->kind))
            return true;
    return false;
}

static bool names(const struct request *request, const char *word, const struct entry *entry)
{
    const char *dot = strchr(entry->path, '.');

    if (word && dot && !strcmp(word, dot + 1) && !is_kind(request, word))
        return true;
    return !word || !strcmp(word, entry->path) || !strcmp(word, entry->kind) ||
           (!strcmp(word, "module") && entry < request->catalogue.entries.at + request->modules);
}

static void check_word(struct request *request, const char *word)
{
    struct ho_suggestion suggestion = { .word = word };

    HO_EACH (entry, request->catalogue.entries) {
        if (names(request, word, entry))
            return;
        ho_suggest(&suggestion, entry->kind);
        ho_suggest(&suggestion, entry->path);
    }
    ho_raise(&request->catalogue.page.scope, HO_BAD_INPUT, "nothing is called \"%s\"%s", word,
             *suggestion.best.text ? ho_suggestion_hint(&suggestion).text : "; see `hosim list`");
}

static void show_word(struct request *request, const char *word)
{
    const char *kind = "";

    HO_EACH (entry, request->catalogue.entries)
        if (names(request, word, entry)) {
            request->show(&request->catalogue.page, entry, strcmp(kind, entry->kind) != 0);
            kind = entry->kind;
        }
}

static void show_words(void *argument)
{
    struct request *request = argument;

    gather_modules(&request->catalogue);
    request->modules = request->catalogue.entries.count;
    gather_trace(&request->catalogue);
    gather_machines(&request->catalogue);
    for (int i = 0; i < request->count; i++)
        check_word(request, request->words[i]);
    for (int i = 0; i < request->count; i++)
        show_word(request, request->words[i]);
    if (!request->count)
        show_word(request, NULL);
}

int browse(char **words, int count, bool markdown,
           void (*show)(struct page *page, const struct entry *entry, bool first_of_kind))
{
    struct request request = {
        .catalogue.page.markdown = markdown, .words = words, .count = count, .show = show
    };

    return run_in_scope(&request.catalogue.page.scope, show_words, &request);
}
