#include "core/base/file.h"
#include "tools/cli/bundled.h"
#include "tools/cli/catalogue.h"
#include "tools/cli/cli.h"

#include <string.h>

enum { PATH_WIDTH = 26, SCRIPT_LIMIT_BYTES = 1 << 20 };

static const struct argp parser = {
    .children = plugin_option,
    .args_doc = "[KIND...]",
    .doc = "List what a scenario can use and what a trace holds.\v"
           "KIND is a kind of module (policy, mobility, pathloss, ...), or one of\n"
           "  module    all modules\n"
           "  topic     what a scenario can hear with on()\n"
           "  table     a trace's tables and views\n"
           "  query     the named queries\n"
           "  machine   the state machines\n"
           "  scenario  the bundled scenarios, which any command takes by name\n\n"
           "`hosim describe` says more about any line but a scenario's.",
};

static void show(struct page *page, const struct entry *entry, bool first_of_kind)
{
    const char *stop = strstr(entry->doc, ". ");

    printf("%s%-*s ", first_of_kind && page->started ? "\n" : "", PATH_WIDTH, entry->path);
    print_wrapped(stop ? ho_format(&page->scope, "%.*s.", (int)(stop - entry->doc), entry->doc)
                       : entry->doc,
                  PATH_WIDTH + 1);
    page->started = true;
}

/* A colon that led to an example becomes a full stop. */
static const char *description_of(struct ho_scope *scope, const char *path)
{
    char *text = first_comment(scope, ho_file_read(scope, path, SCRIPT_LIMIT_BYTES, NULL));

    if (*text && text[strlen(text) - 1] == ':')
        text[strlen(text) - 1] = '.';
    return text;
}

static void show_scenarios(void *argument)
{
    struct page *page = argument;
    struct bundle bundle = gather_bundle(&page->scope);

    if (!bundle.scenarios.count)
        ho_raise(&page->scope, HO_FAILED,
                 "the bundled scenarios are missing; `make install` puts them with the program");
    HO_EACH (scenario, bundle.scenarios)
        show(page,
             &(struct entry){ .path = scenario->name,
                              .doc = description_of(&page->scope, scenario->path) },
             scenario == bundle.scenarios.at);
}

static int list_scenarios(bool after_others)
{
    struct page page = { .started = after_others };

    return run_in_scope(&page.scope, show_scenarios, &page);
}

static int list(int argc, char **argv)
{
    int first = argc, others = 0;

    argp_parse(&parser, argc, argv, 0, &first, NULL);
    for (int i = first; i < argc; i++)
        if (strcmp(argv[i], "scenario") != 0 && strcmp(argv[i], "scenarios") != 0)
            argv[first + others++] = argv[i];

    bool scenarios = first + others < argc;
    int status = others || !scenarios ? browse(argv + first, others, false, show) : HO_OK;

    return scenarios && status == HO_OK ? list_scenarios(others) : status;
}

const struct command list_command = { "list", "List modules, topics, tables, queries and scenarios",
                                      list };
