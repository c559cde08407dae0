#include "core/base/asset.h"
#include "models/run/run.h"
#include "tools/cli/cli.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

/* The word that NAME replaces in the starters and in their commands. */
#define PLACEHOLDER "starter"

enum { OPTION_KIND = 256, LONGEST_NAME = 32 };

struct starter {
    const char *asset, *kind, *next;
};

static const struct starter scenario = {
    "tools/starters/scenario.lua",
    .next = "  hosim run starter.lua\n"
            "  hosim report starter.db -o starter.html\n",
};

#define KINDS "policy|learned|pathloss|antenna|mobility|traffic"
static const struct starter plugins[] = {
    { "tools/starters/policy.c", "policy",
      "  hosim run highway --plugin starter.so --policy starter\n" },
    { "tools/starters/learned.c", "policy",
      "  hosim train highway --plugin starter.so --policy starter -o starter.model\n"
      "  hosim run highway --plugin starter.so --policy starter "
      "policy.starter.model=starter.model\n" },
    { "tools/starters/pathloss.c", "pathloss",
      "  hosim run highway --plugin starter.so carrier.pathloss=starter\n" },
    { "tools/starters/antenna.c", "antenna",
      "  hosim run city --plugin starter.so cell.antenna=starter\n" },
    { "tools/starters/mobility.c", "mobility",
      "  hosim run highway --plugin starter.so ue.mobility=starter\n" },
    { "tools/starters/traffic.c", "traffic",
      "  hosim run highway --plugin starter.so ue.traffic=starter\n" },
};

struct request {
    bool is_plugin;
    const struct starter *starter;
    const char *name;
};

static bool is_identifier(const char *name)
{
    size_t length = 0;

    while (isalnum((unsigned char)name[length]) || name[length] == '_')
        length++;
    return length && length <= LONGEST_NAME && !name[length] && !isdigit((unsigned char)*name);
}

/* A script could not write `policy.end { }`. */
static bool is_lua_keyword(const char *name)
{
    static const char *const keywords[] = {
        "and",      "break",  "do",   "else", "elseif", "end",   "false", "for",
        "function", "goto",   "if",   "in",   "local",  "nil",   "not",   "or",
        "repeat",   "return", "then", "true", "until",  "while",
    };

    for (int i = 0; i < HO_COUNT(keywords); i++)
        if (!strcmp(keywords[i], name))
            return true;
    return false;
}

static void settle(struct argp_state *state, struct request *request)
{
    const char *name = request->name;

    if (request->starter && !request->is_plugin)
        argp_error(state, "--kind is for a plugin");
    if (!request->starter)
        request->starter = request->is_plugin ? plugins : &scenario;
    if (!is_identifier(name))
        argp_failure(state, HO_BAD_INPUT, 0,
                     "NAME must be up to %d letters, digits and underscores, with no digit first, "
                     "not \"%s\"",
                     LONGEST_NAME, name);
    if (request->is_plugin && (is_lua_keyword(name) || !strcmp(name, "unset")))
        argp_failure(state, HO_BAD_INPUT, 0, "\"%s\" is a reserved word; choose another name",
                     name);
    if (request->is_plugin && ho_module_find(&ho_builtin_registry, request->starter->kind, name))
        argp_failure(state, HO_BAD_INPUT, 0, "hosim has a %s.%s already; choose another name",
                     request->starter->kind, name);
}

static error_t parse(int key, char *text, struct argp_state *state)
{
    struct request *request = state->input;

    if (key == OPTION_KIND)
        request->starter = &plugins[parse_choice(state, "--kind", text, KINDS)];
    else if (key == ARGP_KEY_ARG && state->arg_num == 0)
        request->is_plugin = parse_choice(state, "the first argument", text, "scenario|plugin");
    else if (key == ARGP_KEY_ARG && state->arg_num == 1)
        request->name = text;
    else if (key == ARGP_KEY_END && !request->name)
        argp_error(state, "give `scenario` or `plugin`, and a name");
    else if (key == ARGP_KEY_END)
        settle(state, request);
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            { "kind", OPTION_KIND, "KIND",
              .doc = "Of a plugin: policy (the default), learned (a policy that trains), pathloss, "
                     "antenna, mobility or traffic" },
            { 0 },
        },
    .parser = parse,
    .args_doc = "scenario NAME\nplugin NAME",
    .doc = "Write a commented starter that runs as it is, and print the commands that run it.\v"
           "A scenario goes to NAME.lua and a plugin to NAME.c, in the current folder. No file is "
           "ever replaced.\n\n"
           "Examples:\n"
           "  hosim new scenario campus\n"
           "  hosim new plugin patient\n"
           "  hosim new plugin tunnel --kind pathloss",
};

static void print_named(FILE *out, const char *text, const char *name)
{
    for (const char *at; (at = strstr(text, PLACEHOLDER)); text = at + strlen(PLACEHOLDER))
        fprintf(out, "%.*s%s", (int)(at - text), text, name);
    fputs(text, out);
}

static int write_starter(const struct request *request, const char *path)
{
    FILE *file = fopen(path, "wx");

    if (!file && errno == EEXIST)
        return complain(HO_BAD_INPUT, "%s is there already; choose another name", path);
    if (!file)
        return complain(HO_FAILED, "%s: %s", path, strerror(errno));
    print_named(file, ho_asset(request->starter->asset), request->name);

    bool failed = ferror(file);

    if (!fclose(file) && !failed)
        return HO_OK;
    complain(HO_FAILED, "%s: %s", path, strerror(errno));
    remove(path);
    return HO_FAILED;
}

static void print_compilation(const char *name)
{
    struct ho_scope scope = { 0 };

    puts(plugin_compilation(&scope, name));
    ho_scope_close(&scope);
}

static int start(int argc, char **argv)
{
    struct request request = { 0 };
    struct ho_phrase path;

    argp_parse(&parser, argc, argv, 0, NULL, &request);
    snprintf(path.text, sizeof path.text, "%s%s", request.name,
             strrchr(request.starter->asset, '.'));

    int status = write_starter(&request, path.text);

    if (status == HO_OK) {
        printf("Wrote %s. Next:\n", path.text);
        if (request.is_plugin)
            print_compilation(request.name);
        print_named(stdout, request.starter->next, request.name);
    }
    return status;
}

const struct command new_command = { "new", "Write a starter scenario or plugin", start };
