#include "tools/cli/catalogue.h"
#include "tools/cli/cli.h"

enum { OPTION_MARKDOWN = 256 };

static error_t parse(int key, char *text, struct argp_state *state)
{
    if (key == OPTION_MARKDOWN)
        *(bool *)state->input = true;
    else if (key == ARGP_KEY_NO_ARGS)
        argp_error(state, "give a name from `hosim list`, such as policy.a3");
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            { "markdown", OPTION_MARKDOWN, .doc = "Print Markdown, with diagrams in Mermaid" },
            { 0 },
        },
    .parser = parse,
    .children = plugin_option,
    .args_doc = "KIND[.NAME]...",
    .doc = "Describe a module's parameters, a topic's fields, the columns of a table, view or "
           "query, or a state machine.\v"
           "`hosim list` gives the names. A kind alone describes all of that kind.\n\n"
           "Examples:\n"
           "  hosim describe policy.a3\n"
           "  hosim describe measurement\n"
           "  hosim describe table.handovers query.timeline",
};

static void show(struct page *page, const struct entry *entry, bool first_of_kind)
{
    page_heading(page, entry->path, entry->doc);
    entry->explain(page, entry);
}

static int describe(int argc, char **argv)
{
    bool markdown = false;
    int first = argc;

    argp_parse(&parser, argc, argv, 0, &first, &markdown);
    return browse(argv + first, argc - first, markdown, show);
}

const struct command describe_command = { "describe",
                                          "Describe a module, topic, table or query in full",
                                          describe };
