/* The database is built and read in memory, so the file itself is only ever bytes: it is never
 * locked or journalled, and a damaged one is caught by SQLite's checks or by the checksum. */
#include "traces/store/model.h"

#include "core/base/asset.h"
#include "core/base/file.h"
#include "models/policy/policy.h"
#include "models/run/training.h"

#include <errno.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MODEL_LIMIT_BYTES = 1 << 30 };

struct store {
    struct ho_knowledge *knowledge;
    struct ho_scope *scope;
    const char *path;
    bool loading;
    sqlite3 *db;
    sqlite3_stmt *statement;
    unsigned char *image;
};

static void check(const struct store *store, int code)
{
    if (code != SQLITE_OK && code != SQLITE_ROW && code != SQLITE_DONE)
        ho_raise(store->scope, store->loading ? HO_BAD_INPUT : HO_FAILED, "%s: %s%s", store->path,
                 store->loading ? "the model is damaged: " : "", sqlite3_errmsg(store->db));
}

static void prepare(struct store *store, const char *sql)
{
    sqlite3_finalize(store->statement);
    check(store, sqlite3_prepare_v2(store->db, sql, -1, &store->statement, NULL));
}

static bool step(struct store *store)
{
    int code = sqlite3_step(store->statement);

    check(store, code);
    if (code == SQLITE_DONE)
        sqlite3_reset(store->statement);
    return code == SQLITE_ROW;
}

/* As SQLite gives it back, which has one zero and no NaN. */
static uint64_t hash_number(uint64_t hash, double number)
{
    number = isnan(number) ? INFINITY : number + 0.0;
    return ho_hash(hash, &number, sizeof number);
}

static const char *checksum(struct ho_knowledge *knowledge)
{
    uint64_t hash = ho_hash_text(HO_HASH_START, knowledge->policy);

    HO_EACH (part, knowledge->parts)
        hash = ho_hash(ho_hash_text(ho_hash_text(hash, part->name), part->form), part->bytes,
                       part->size);
    HO_EACH (feature, knowledge->features)
        hash = hash_number(hash_number(hash, feature->offset), feature->scale);
    HO_EACH (figure, knowledge->figures)
        hash =
            hash_number(hash_number(ho_hash_text(hash, figure->name), figure->step), figure->value);
    HO_EACH (fact, knowledge->provenance)
        hash = ho_hash_text(ho_hash_text(hash, fact->name), fact->value);
    return ho_format(&knowledge->scope, "%016llx", (unsigned long long)hash);
}

/* One row: one or two texts, then numbers. SQLite stores NaN as NULL. */
static void insert(struct store *store, const char *first, const char *second,
                   const double *numbers, int count)
{
    int index = 0;

    check(store, sqlite3_bind_text(store->statement, ++index, first, -1, SQLITE_STATIC));
    if (second)
        check(store, sqlite3_bind_text(store->statement, ++index, second, -1, SQLITE_STATIC));
    for (int i = 0; i < count; i++)
        check(store, sqlite3_bind_double(store->statement, ++index, numbers[i]));
    step(store);
}

static void fill_tables(struct store *store)
{
    struct ho_knowledge *knowledge = store->knowledge;

    check(store,
          sqlite3_exec(store->db,
                       ho_format(store->scope,
                                 "PRAGMA application_id = %d; PRAGMA user_version = %d; BEGIN; %s",
                                 HO_MODEL_APPLICATION_ID, HO_MODEL_FORMAT,
                                 ho_asset("traces/store/model.sql")),
                       NULL, NULL, NULL));
    prepare(store, "INSERT INTO model VALUES (?, ?)");
    insert(store, knowledge->policy, checksum(knowledge), NULL, 0);
    prepare(store, "INSERT INTO parts VALUES (?, ?, ?)");
    HO_EACH (part, knowledge->parts) {
        check(store,
              sqlite3_bind_blob64(store->statement, 3, part->bytes, part->size, SQLITE_STATIC));
        insert(store, part->name, part->form, NULL, 0);
    }
    prepare(store, "INSERT INTO features VALUES (?, ?, ?, ?, ?)");
    HO_EACH (f, knowledge->features)
        insert(store, f->part, f->name, (double[]){ f->offset, f->scale, f->importance }, 3);
    prepare(store, "INSERT INTO figures VALUES (?, ?, ?)");
    HO_EACH (figure, knowledge->figures)
        insert(store, figure->name, NULL, (double[]){ figure->step, figure->value }, 2);
    prepare(store, "INSERT INTO provenance VALUES (?, ?)");
    HO_EACH (fact, knowledge->provenance)
        insert(store, fact->name, fact->value, NULL, 0);
    check(store, sqlite3_exec(store->db, "COMMIT", NULL, NULL, NULL));
}

static void save(void *argument)
{
    struct store *store = argument;
    sqlite3_int64 size = 0;

    check(store, sqlite3_open(":memory:", &store->db));
    fill_tables(store);
    store->image = sqlite3_serialize(store->db, "main", &size, 0);
    check(store, store->image ? SQLITE_OK : SQLITE_NOMEM);

    FILE *file = fopen(store->path, "wbx");

    if (!file)
        ho_raise(store->scope, HO_BAD_INPUT, "%s: %s", store->path, strerror(errno));

    bool whole = fwrite(store->image, 1, (size_t)size, file) == (size_t)size && !fflush(file) &&
                 !fsync(fileno(file));
    const char *why = strerror(errno);

    if (fclose(file) || !whole) {
        remove(store->path);
        ho_raise(store->scope, HO_FAILED, "%s: %s", store->path, why);
    }
}

static const char *text_at(const struct store *store, int column)
{
    const char *text = (const char *)sqlite3_column_text(store->statement, column);

    return text ? text : "";
}

static double number_at(const struct store *store, int column)
{
    return sqlite3_column_type(store->statement, column) == SQLITE_NULL
               ? NAN
               : sqlite3_column_double(store->statement, column);
}

static void open_image(struct store *store)
{
    size_t size = 0;
    unsigned char *image =
        (unsigned char *)ho_file_read(store->scope, store->path, MODEL_LIMIT_BYTES, &size);
    enum { HEADER_BYTES = 100, FORMAT_AT = 60, APPLICATION_AT = 68 };
    uint32_t application = 0, format = 0;

    for (int i = 0; size >= HEADER_BYTES && i < 4; i++) {
        application = application << 8 | image[APPLICATION_AT + i];
        format = format << 8 | image[FORMAT_AT + i];
    }
    if (application != HO_MODEL_APPLICATION_ID)
        ho_raise(store->scope, HO_BAD_INPUT, "%s: not a model from `hosim train`", store->path);
    if (format > HO_MODEL_FORMAT)
        ho_raise(store->scope, HO_BAD_INPUT,
                 "%s: written in format %u by a newer hosim; this one reads up to format %d",
                 store->path, format, HO_MODEL_FORMAT);
    check(store, sqlite3_open(":memory:", &store->db));
    check(store, sqlite3_db_config(store->db, SQLITE_DBCONFIG_ENABLE_VIEW, 0,
                                   NULL)); /* one could run for ever */
    check(store, sqlite3_deserialize(store->db, "main", image, (sqlite3_int64)size,
                                     (sqlite3_int64)size, SQLITE_DESERIALIZE_READONLY));
}

static void load(void *argument)
{
    struct store *store = argument;
    struct ho_knowledge *k = store->knowledge;

    k->source = ho_format(&k->scope, "%s", store->path);
    open_image(store);
    for (prepare(store, "SELECT name, form, bytes FROM parts ORDER BY rowid"); step(store);) {
        const void *bytes = sqlite3_column_blob(store->statement, 2);

        ho_know_part(k, text_at(store, 0), text_at(store, 1), bytes,
                     bytes ? (size_t)sqlite3_column_bytes(store->statement, 2) : 0);
    }
    for (prepare(store,
                 "SELECT part, name, offset, scale, importance FROM features ORDER BY rowid");
         step(store);)
        ho_know_feature(k, (struct ho_feature){ text_at(store, 0), text_at(store, 1),
                                                number_at(store, 2), number_at(store, 3),
                                                number_at(store, 4) });
    for (prepare(store, "SELECT name, step, value FROM figures ORDER BY rowid"); step(store);)
        ho_know_figure(k, text_at(store, 0), number_at(store, 1), number_at(store, 2));
    for (prepare(store, "SELECT name, value FROM provenance ORDER BY rowid"); step(store);)
        ho_know_fact(k, text_at(store, 0), text_at(store, 1));
    prepare(store, "SELECT policy, checksum FROM model");
    if (!step(store))
        ho_refuse_damaged(store->scope, k, "checksum", "is missing");
    k->policy = ho_format(&k->scope, "%s", text_at(store, 0));
    if (strcmp(checksum(k), text_at(store, 1)) != 0)
        ho_refuse_damaged(store->scope, k, "checksum", "does not match its contents");
}

static bool use_store(struct ho_knowledge *knowledge, const char *path, void (*job)(void *),
                      struct ho_error *error)
{
    struct store store = { knowledge, &knowledge->scope, path, .loading = job == load };
    bool done = ho_try(store.scope, job, &store);

    sqlite3_free(store.image);
    sqlite3_finalize(store.statement);
    sqlite3_close(store.db);
    if (!done)
        *error = store.scope->error;
    return done;
}

bool ho_model_save(struct ho_knowledge *knowledge, const char *path, struct ho_error *error)
{
    return use_store(knowledge, path, save, error);
}

struct ho_knowledge *ho_model_load(const char *path, struct ho_error *error)
{
    struct ho_knowledge *knowledge = calloc(1, sizeof *knowledge);

    if (!knowledge)
        *error = (struct ho_error){ HO_FAILED, .message = "out of memory" };
    else if (use_store(knowledge, path, load, error))
        return knowledge;
    ho_knowledge_free(knowledge);
    return NULL;
}

const char *ho_model_path(const struct ho_run *run)
{
    return ho_run_learner(run)->model;
}

bool ho_model_follows_seed(const struct ho_run *run)
{
    return ho_run_learner(run)->train_each_seed && !ho_model_path(run);
}

struct ho_knowledge *ho_model_for(const struct ho_run *run, const struct ho_run_options *options,
                                  struct ho_error *error)
{
    if (ho_model_path(run))
        return ho_model_load(ho_model_path(run), error);
    return ho_train(options, ho_model_follows_seed(run) ? run->sim.seed : 0, error);
}

struct lesson {
    struct ho_run *run;
    const struct ho_run_options *options;
    struct ho_knowledge *knowledge;
};

static void release(void *knowledge)
{
    ho_knowledge_free(knowledge);
}

static void get_own_model(void *argument)
{
    struct lesson *lesson = argument;
    struct ho_scope *scope = &lesson->run->sim.scope;
    struct ho_error error = { 0 };

    lesson->knowledge = ho_model_for(lesson->run, lesson->options, &error);
    if (!lesson->knowledge)
        ho_pass_on(scope, &error);
    ho_defer(scope, release, lesson->knowledge);
}

bool ho_model_teach(struct ho_run *run, const struct ho_run_options *options)
{
    struct lesson lesson = { run, options, NULL };

    return !run->untaught ||
           (ho_try(&run->sim.scope, get_own_model, &lesson) && ho_run_teach(run, lesson.knowledge));
}
