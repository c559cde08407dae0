/* What tests share. Each test runs in a process and an empty folder of its own.
 *
 *     TEST(a_stronger_cell_is_reported)
 *     {
 *         play("cell { levels = {{0, -90}} } ...");
 *         ck_assert_double_eq(number("SELECT report_ms FROM handovers"), 160);
 *     }
 */
#pragma once

#include "models/run/run.h"

#include <check.h>
#include <math.h>
#include <string.h>

/* Defines a test, in the suite named after its file. TEST_EACH runs it with _i from 0. */
#define TEST(name) TEST_EACH(name, 1)
#define TEST_EACH(name, count)                                         \
    static void name(int _i);                                          \
    __attribute__((constructor)) static void add_##name(void)          \
    {                                                                  \
        static const TTest test = { #name, name, __FILE__, __LINE__ }; \
        add_test(&test, count);                                        \
    }                                                                  \
    static void name(int _i)

/* A test that needs a large sample, of code that other tests take through the sanitizers. There it
 * would be up to 25 times as slow, so it is left out unless LONG is set. */
#define LONG_TEST(name) LONG_TEST_EACH(name, 1)
#define LONG_TEST_EACH(name, count) TEST_EACH(name, has_time() ? (count) : 0)

bool has_time(void);
void add_test(const TTest *test, int count);

/* printf into memory that lasts until the test ends. */
const char *format(const char *pattern, ...) HO_PRINTF(1);
void write_file(const char *path, const char *contents);

/* Runs a scenario, given as a printf pattern, as a new run of "trace.db" at the full level. */
void play(const char *pattern, ...) HO_PRINTF(1);
void play_with(struct ho_run_options options, enum ho_level level);

/* Plays that text, and returns the lines that it prints. */
const char *printed_by_play(const char *text);

/* The message with which such a scenario, called "test.lua", is refused as bad input. */
const char *refusal(const char *pattern, ...) HO_PRINTF(1);

/* Queries on "trace.db", as printf patterns. `number` is the first value, and NaN for NULL; `rows`
 * is all of them, with "|" between values, "; " between rows and nothing for NULL. */
double number(const char *pattern, ...) HO_PRINTF(1);
const char *rows(const char *pattern, ...) HO_PRINTF(1);

struct outcome {
    int status;
    const char *out, *err;
};

/* Runs a shell command, with the hosim that is being tested on its PATH and the source tree's
 * folder in $SOURCE. */
struct outcome shell(const char *pattern, ...) HO_PRINTF(1);
/* The output of shell commands, all of which must succeed. */
const char *succeed(const char *commands);

#define assert_contains(text, part) \
    ck_assert_msg(strstr(text, part), "\"%s\" does not contain \"%s\"", text, part)
