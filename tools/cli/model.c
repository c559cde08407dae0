#include "traces/store/model.h"
#include "policies/ml/forest.h"
#include "tools/cli/cli.h"
#include "tools/cli/table.h"

#include <math.h>
#include <string.h>

enum { OPTION_EXPORT = 256 };

struct request {
    const char *path, *part;
    struct ho_knowledge *knowledge;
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

/* Rows are gathered as SQL's VALUES, so that print_table lays them out and keeps text harmless. */
#define ADD_ROW(rows, pattern, ...) \
    sqlite3_str_appendf(rows, "%s(" pattern ")", sqlite3_str_length(rows) ? "," : "", __VA_ARGS__)

static struct ho_phrase literal(double number)
{
    struct ho_phrase phrase = { "NULL" };

    if (isfinite(number))
        snprintf(phrase.text, sizeof phrase.text, "%.17g", number);
    return phrase;
}

static void list_provenance(sqlite3_str *rows, const struct ho_knowledge *knowledge)
{
    ADD_ROW(rows, "'policy', %Q", knowledge->policy);
    HO_EACH (fact, knowledge->provenance)
        if (strcmp(fact->name, "script") != 0)
            ADD_ROW(rows, "%Q, %Q", fact->name, fact->value);
}

static void list_parts(sqlite3_str *rows, const struct ho_knowledge *knowledge)
{
    HO_EACH (part, knowledge->parts)
        ADD_ROW(rows, "%Q, %Q, %lld", part->name, part->form, (long long)part->size);
}

static void list_features(sqlite3_str *rows, const struct ho_knowledge *knowledge)
{
    HO_EACH (f, knowledge->features)
        ADD_ROW(rows, "%Q, %Q, %s, %s, %s", f->part, f->name, literal(f->offset).text,
                literal(f->scale).text, literal(f->importance).text);
}

static void list_scores(sqlite3_str *rows, const struct ho_knowledge *knowledge)
{
    HO_EACH (figure, knowledge->figures)
        if (isnan(figure->step))
            ADD_ROW(rows, "%Q, %s", figure->name, literal(figure->value).text);
}

static void list_points(sqlite3_str *rows, const struct ho_knowledge *knowledge)
{
    HO_EACH (figure, knowledge->figures)
        if (!isnan(figure->step))
            ADD_ROW(rows, "%Q, %s, %d", figure->name, literal(figure->value).text,
                    (int)(figure - knowledge->figures.at));
}

static const struct section {
    void (*list)(sqlite3_str *rows, const struct ho_knowledge *knowledge);
    const char *columns, *query;
} sections[] = {
    { list_provenance, "setting, value", "* FROM list" },
    { list_parts, "part, form, bytes", "* FROM list" },
    { list_features, "part, feature, offset, scale, importance", "* FROM list" },
    { list_scores, "score, value", "* FROM list" },
    { list_points, "curve, value, place",
      "curve, points, a.value AS first, z.value AS last FROM (SELECT curve, count(*) AS points, "
      "min(place) AS start, max(place) AS stop FROM list GROUP BY curve) "
      "JOIN list a USING (curve) JOIN list z USING (curve) "
      "WHERE a.place = start AND z.place = stop ORDER BY start" },
};

static bool print_section(sqlite3 *db, const struct section *section,
                          const struct ho_knowledge *knowledge)
{
    sqlite3_str *rows = sqlite3_str_new(db);
    sqlite3_stmt *statement = NULL;

    section->list(rows, knowledge);

    bool done = sqlite3_str_errcode(rows) == SQLITE_OK;

    if (sqlite3_str_length(rows)) {
        char *sql = sqlite3_mprintf("WITH list(%s) AS (VALUES %s) SELECT %s", section->columns,
                                    sqlite3_str_value(rows), section->query);

        fputs(section == sections ? "" : "\n", stdout);
        done = sqlite3_prepare_v2(db, sql, -1, &statement, NULL) == SQLITE_OK &&
               print_table(statement, FORMAT_TEXT);
        sqlite3_finalize(statement);
        sqlite3_free(sql);
    }
    sqlite3_free(sqlite3_str_finish(rows));
    return done;
}

static void show(void *argument)
{
    const struct request *request = argument;
    sqlite3 *db = NULL;
    bool done = sqlite3_open(":memory:", &db) == SQLITE_OK;

    for (int i = 0; done && i < HO_COUNT(sections); i++)
        done = print_section(db, &sections[i], request->knowledge);
    sqlite3_close(db);
    if (!done)
        ho_raise(&request->knowledge->scope, HO_FAILED, "%s: too large to show", request->path);
}

static void export_part(void *argument)
{
    const struct request *request = argument;
    struct ho_knowledge *knowledge = request->knowledge;

    HO_EACH (part, knowledge->parts)
        if (!strcmp(part->name, request->part) &&
            !strncmp(part->form, "trees/", strlen("trees/"))) {
            puts(ho_forest_export(&knowledge->scope, knowledge, part->name));
            return;
        }
    ho_raise(&knowledge->scope, HO_BAD_INPUT,
             "%s has no trees called \"%s\"; without --export its parts are listed", request->path,
             request->part);
}

static int model(int argc, char **argv)
{
    struct request request = { 0 };
    struct ho_error error = { 0 };

    argp_parse(&parser, argc, argv, 0, NULL, &request);
    request.knowledge = ho_model_load(request.path, &error);
    if (request.knowledge &&
        !ho_try(&request.knowledge->scope, request.part ? export_part : show, &request))
        error = request.knowledge->scope.error;
    ho_knowledge_free(request.knowledge);
    return error.status == HO_OK ? HO_OK : report_error(&error);
}

const struct command model_command = { "model", "Show a trained model, or export its trees",
                                       model };
