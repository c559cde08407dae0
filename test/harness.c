#include "test/harness.h"

#include "core/base/file.h"
#include "traces/store/model.h"
#include "traces/store/recorder.h"

#include <omp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_TESTS = 1 << 14, TIMEOUT_S = 600, OUTPUT_LIMIT_BYTES = 1 << 28 };

static struct {
    const TTest *test;
    int index;
} tests[MOST_TESTS];
static int test_count;
static struct ho_scope scope;
static char root[] = "/tmp/hosim-test-XXXXXX";

#define FORMATTED(pattern)                                                \
    ({                                                                    \
        va_list arguments, again;                                         \
        va_start(arguments, pattern);                                     \
        va_copy(again, arguments);                                        \
        size_t size = (size_t)vsnprintf(NULL, 0, pattern, arguments) + 1; \
        char *formatted = ho_alloc(&scope, size);                         \
        vsnprintf(formatted, size, pattern, again);                       \
        va_end(again);                                                    \
        va_end(arguments);                                                \
        formatted;                                                        \
    })

bool has_time(void)
{
#ifdef __SANITIZE_ADDRESS__
    return getenv("LONG");
#else
    return true;
#endif
}

void add_test(const TTest *test, int count)
{
    for (int index = 0; index < count; index++) {
        if (test_count == MOST_TESTS)
            abort();
        tests[test_count].test = test;
        tests[test_count++].index = index;
    }
}

const char *format(const char *pattern, ...)
{
    return FORMATTED(pattern);
}

void write_file(const char *path, const char *contents)
{
    FILE *file = fopen(path, "wb");

    ck_assert_msg(file && fputs(contents, file) >= 0 && !fclose(file), "cannot write %s", path);
}

static const char *printed = "";

static void keep_line(void *context, const void *record)
{
    printed = format("%s%s\n", printed, ((const struct ho_output_record *)record)->text);
}

static struct ho_error simulate(struct ho_run_options options, enum ho_level level)
{
    struct ho_error error = { 0 };

    options.path = options.path ? options.path : "test.lua";

    struct ho_run *run = ho_run_open(&options, &error);

    if (run && !ho_model_teach(run, &options))
        error = *ho_run_error(run);

    struct ho_trace *trace =
        run && error.status == HO_OK ? ho_trace_write("trace.db", run->sim.registry, &error) : NULL;
    struct ho_recorder *recorder = trace ? ho_recorder_open(trace, run, level, &error) : NULL;

    if (recorder) {
        ho_run_listen(run, &ho_output_topic, keep_line, NULL);
        if (!ho_run_until(run, HO_NEVER) || !ho_run_finish(run))
            error = *ho_run_error(run);
        ho_recorder_close(recorder, true, &error);
    }
    ho_trace_close(trace);
    ho_run_close(run);
    return error;
}

void play_with(struct ho_run_options options, enum ho_level level)
{
    struct ho_error error = simulate(options, level);

    ck_assert_msg(error.status == HO_OK, "%s", error.message);
}

void play(const char *pattern, ...)
{
    play_with((struct ho_run_options){ .text = FORMATTED(pattern) }, HO_LEVEL_FULL);
}

const char *printed_by_play(const char *text)
{
    printed = format("%s", "");
    play("%s", text);
    return printed;
}

const char *refusal(const char *pattern, ...)
{
    struct ho_error error =
        simulate((struct ho_run_options){ .text = FORMATTED(pattern) }, HO_LEVEL_SUMMARY);

    ck_assert_msg(error.status == HO_BAD_INPUT, "not refused as bad input: %s", error.message);
    return format("%s", error.message);
}

static sqlite3_stmt *open_query(const char *sql)
{
    sqlite3 *db = NULL;
    sqlite3_stmt *query = NULL;

    sqlite3_open_v2("trace.db", &db, SQLITE_OPEN_READONLY, NULL);
    ck_assert_msg(!sqlite3_prepare_v2(db, sql, -1, &query, NULL), "%s: %s", sql,
                  sqlite3_errmsg(db));
    return query;
}

static void close_query(sqlite3_stmt *query)
{
    sqlite3 *db = sqlite3_db_handle(query);

    ck_assert_msg(!sqlite3_finalize(query), "%s", sqlite3_errmsg(db));
    sqlite3_close(db);
}

double number(const char *pattern, ...)
{
    sqlite3_stmt *query = open_query(FORMATTED(pattern));

    ck_assert_msg(sqlite3_step(query) == SQLITE_ROW, "no row from %s", sqlite3_sql(query));

    double value =
        sqlite3_column_type(query, 0) == SQLITE_NULL ? NAN : sqlite3_column_double(query, 0);

    close_query(query);
    return value;
}

const char *rows(const char *pattern, ...)
{
    sqlite3_stmt *query = open_query(FORMATTED(pattern));
    sqlite3_str *text = sqlite3_str_new(NULL);

    for (int row = 0; sqlite3_step(query) == SQLITE_ROW; row++)
        for (int c = 0; c < sqlite3_column_count(query); c++) {
            sqlite3_str_appendall(text, c ? "|" : (row ? "; " : ""));
            if (sqlite3_column_type(query, c) == SQLITE_FLOAT)
                sqlite3_str_appendf(text, "%.15g", sqlite3_column_double(query, c));
            else
                sqlite3_str_appendf(text, "%s", sqlite3_column_text(query, c));
        }
    close_query(query);

    char *joined = sqlite3_str_finish(text);
    const char *result = format("%s", joined ? joined : "");

    sqlite3_free(joined);
    return result;
}

struct outcome shell(const char *pattern, ...)
{
    int status = system(format("(%s\n) >.out 2>.err", FORMATTED(pattern)));

    return (struct outcome){ WIFEXITED(status) ? WEXITSTATUS(status) : -1,
                             ho_file_read(&scope, ".out", OUTPUT_LIMIT_BYTES, NULL),
                             ho_file_read(&scope, ".err", OUTPUT_LIMIT_BYTES, NULL) };
}

const char *succeed(const char *commands)
{
    struct outcome outcome = shell("set -e; %s", commands);

    ck_assert_msg(!outcome.status, "%s: %s", commands, outcome.err);
    return outcome.out;
}

static void enter_folder(void)
{
    char *folder = (char *)format("%s/XXXXXX", root);

    ck_assert(mkdtemp(folder) && !chdir(folder));
}

static void free_memory(void)
{
    ho_scope_close(&scope);
}

static double children_cpu_s(void)
{
    struct rusage used;

    getrusage(RUSAGE_CHILDREN, &used);
    return (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
           (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e6;
}

static bool passes(const TTest *test, int index)
{
    Suite *suite = suite_create(test->file);
    TCase *cases = tcase_create("");
    SRunner *runner = srunner_create(suite);
    double before_s = children_cpu_s();

    tcase_set_timeout(cases, TIMEOUT_S);
    tcase_add_checked_fixture(cases, enter_folder, free_memory);
    tcase_add_loop_test(cases, test, index, index + 1);
    suite_add_tcase(suite, cases);
    srunner_run_all(runner, CK_SILENT);

    TestResult **results = srunner_results(runner);
    bool passed = tr_rtype(*results) == CK_PASS;

    if (!passed)
        printf("%s:%d: FAILED %s:%d: %s\n", tr_lfile(*results), tr_lno(*results), test->name, index,
               tr_msg(*results));
    if (getenv("TIMES"))
        printf("%7.3f s  %s  %s:%d\n", children_cpu_s() - before_s, test->file, test->name, index);
    fflush(stdout);
    free(results);
    srunner_free(runner);
    return passed;
}

/* What the workers share. */
struct tally {
    atomic_int taken, passed;
};

static void work(struct tally *tally)
{
    for (int i; (i = tally->taken++) < test_count;)
        tally->passed += passes(tests[i].test, tests[i].index);
}

/* Runs the suites whose file names contain the argument, or all, with a worker on each core. */
int main(int argc, char **argv)
{
    struct tally *tally =
        mmap(NULL, sizeof *tally, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    int chosen = 0;

    for (int i = 0; i < test_count; i++)
        if (argc < 2 || strstr(tests[i].test->file, argv[1]))
            tests[chosen++] = tests[i];
    test_count = chosen;
    if (!chosen || tally == MAP_FAILED || !mkdtemp(root)) {
        fputs(chosen ? "cannot make room for the tests\n" : "no suite has that name\n", stderr);
        return 1;
    }
    for (int worker = 1; worker < omp_get_num_procs(); worker++)
        if (!fork()) {
            work(tally);
            return 0;
        }
    work(tally);
    while (wait(NULL) > 0)
        continue;
    printf("%s: %d of %d tests passed, in %.0f s of CPU time\n", argv[0], tally->passed, test_count,
           children_cpu_s());
    return system(format("rm -rf %s", root)) || tally->passed != test_count;
}
