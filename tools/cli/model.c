#include "tools/cli/model.h"

#include "policies/ml/forest.h"
#include "tools/cli/cli.h"
#include "tools/cli/table.h"
#include "traces/store/model.h"

#include <string.h>
#include <sys/stat.h>

enum { OPTION_EXPORT = 256 };

struct request {
    struct ho_scope scope;
    const char *path, *part;
};

static error_t parse(int key, char *text, struct argp_state *state)
{
    struct request *request = state->input;

    if (key == OPTION_EXPORT)
        request->part = text;
    else if (key == ARGP_KEY_ARG && !state->arg_num)
        request->path = text;
    else if (key == ARGP_KEY_NO_ARGS)
        argp_error(state, "give a model from `hosim train`");
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            { "export", OPTION_EXPORT, "PART", .doc = "Print that part's trees as xgboost's JSON" },
            { 0 },
        },
    .parser = parse,
    .args_doc = "MODEL",
    .doc = "Show how a model was trained, its parts and features, and how it scored.\v"
           "A model is an SQLite file. Its table `figures` has each point of the curves, and "
           "`provenance` the script.\n\n"
           "Examples:\n"
           "  hosim model prqf.model\n"
           "  hosim model prqf.model --export gate >gate.json",
};

static const char *const sections[] = {
    ("SELECT 'policy' AS setting, policy AS value FROM model"
     " UNION ALL SELECT name, value FROM provenance WHERE name <> 'script'"),
    "SELECT name AS part, form, length(bytes) AS bytes FROM parts",
    "SELECT part, name AS feature, offset, scale, importance FROM features",
    "SELECT name AS score, value FROM figures WHERE step ISNULL",
    ("SELECT curve, points, a.value AS first, z.value AS last"
     " FROM (SELECT name AS curve, count(*) AS points, min(rowid) AS start, max(rowid) AS stop"
     " FROM figures WHERE step NOTNULL GROUP BY name)"
     " JOIN figures a ON a.rowid = start JOIN figures z ON z.rowid = stop ORDER BY start"),
};

static void close_database(void *db)
{
    sqlite3_close(db);
}

static void free_knowledge(void *knowledge)
{
    ho_knowledge_free(knowledge);
}

static struct ho_knowledge *load(struct ho_scope *scope, const char *path)
{
    struct ho_error error = { 0 };
    struct ho_knowledge *knowledge = ho_model_load(path, &error);

    if (!knowledge)
        ho_pass_on(scope, &error);
    ho_defer(scope, free_knowledge, knowledge);
    return knowledge;
}

struct ho_trace *open_model(struct ho_scope *scope, const char *path)
{
    struct ho_trace *model = ho_alloc(scope, sizeof *model);
    struct stat status;

    if (stat(path, &status) || !S_ISREG(status.st_mode))
        return NULL;
    model->path = ho_format(scope, "%s", path);
    sqlite3_open_v2(ho_format(scope, "%s%s", *path == '/' ? "" : "./", path), &model->db,
                    SQLITE_OPEN_READONLY, NULL);
    ho_defer(scope, close_database, model->db);
    if (ho_trace_integer(model, "PRAGMA application_id") != HO_MODEL_APPLICATION_ID)
        return NULL;
    load(scope, path);
    return model;
}

static void show(void *argument)
{
    struct request *request = argument;
    struct ho_trace_reading reading = { open_model(&request->scope, request->path),
                                        &request->scope };

    if (!reading.trace)
        load(reading.scope, request->path); /* which says why not */
    for (int i = 0; reading.trace && i < HO_COUNT(sections); i++) {
        sqlite3_stmt *rows = ho_read(&reading, NULL, sections[i]);

        if (!ho_read_row(&reading, rows))
            continue;
        sqlite3_reset(rows);
        fputs(i ? "\n" : "", stdout);
        print_table(&reading, rows, FORMAT_TEXT);
    }
}

static void export_part(void *argument)
{
    struct request *request = argument;
    struct ho_knowledge *knowledge = load(&request->scope, request->path);

    HO_EACH (part, knowledge->parts)
        if (!strcmp(part->name, request->part) &&
            !strncmp(part->form, "trees/", strlen("trees/"))) {
            puts(ho_forest_export(&request->scope, knowledge, part->name));
            return;
        }
    ho_raise(&request->scope, HO_BAD_INPUT,
             "%s has no trees called \"%s\"; without --export its parts are listed", request->path,
             request->part);
}

static int model(int argc, char **argv)
{
    struct request request = { 0 };

    argp_parse(&parser, argc, argv, 0, NULL, &request);
    return run_in_scope(&request.scope, request.part ? export_part : show, &request);
}

const struct command model_command = { "model", "Show a trained model, or export its trees",
                                       model };
