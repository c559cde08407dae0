#include "tools/cli/table.h"

#include "core/base/asset.h"
#include "traces/report/figures.h"

#include <csv.h>
#include <ctype.h>
#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Columns are as wide as the first rows need; the rest are streamed. */
enum { ROWS_MEASURED = 2000 };

struct ho_phrase format_number(double number)
{
    struct ho_phrase phrase;
    bool fixed = fabs(number) >= 1 && fabs(number) < 1e15;
    int end = snprintf(phrase.text, sizeof phrase.text, fixed ? "%.3f" : "%.4g", number);

    while (fixed && phrase.text[end - 1] == '0')
        phrase.text[--end] = 0;
    if (phrase.text[end - 1] == '.')
        phrase.text[end - 1] = 0;
    return phrase;
}

/* Rows that cannot be written are not worth reading; main reports why. */
static int next_row(sqlite3_stmt *statement)
{
    return ferror(stdout) ? SQLITE_DONE : sqlite3_step(statement);
}

static const char *text_of(sqlite3_stmt *statement, int column)
{
    const char *text = (const char *)sqlite3_column_text(statement, column);

    return text ? text : "";
}

static bool is_number(sqlite3_stmt *statement, int column)
{
    int type = sqlite3_column_type(statement, column);

    return type == SQLITE_INTEGER || type == SQLITE_FLOAT;
}

/* A spreadsheet would run text that starts like a formula; an apostrophe keeps it text. */
static void print_csv_text(const char *text)
{
    char *safe = sqlite3_mprintf("%s%s", *text && strchr("=+-@\t\r", *text) ? "'" : "", text);

    if (safe && strpbrk(safe, ",\"\r\n"))
        csv_fwrite(stdout, safe, strlen(safe));
    else if (safe)
        fputs(safe, stdout);
    sqlite3_free(safe);
}

static int print_csv(sqlite3_stmt *statement, int columns)
{
    int step = SQLITE_ROW;

    for (bool header = true; step == SQLITE_ROW; header = false, step = next_row(statement))
        for (int c = 0; c < columns; c++) {
            if (header)
                print_csv_text(sqlite3_column_name(statement, c));
            else if (is_number(statement, c))
                fputs(text_of(statement, c), stdout);
            else
                print_csv_text(text_of(statement, c));
            putchar(c + 1 < columns ? ',' : '\n');
        }
    return step;
}

static json_t *json_of(sqlite3_stmt *statement, int column)
{
    switch (sqlite3_column_type(statement, column)) {
    case SQLITE_INTEGER:
        return json_integer(sqlite3_column_int64(statement, column));
    case SQLITE_FLOAT:
        return json_real(sqlite3_column_double(statement, column));
    case SQLITE_NULL:
        return NULL;
    default:
        return ho_json_text(text_of(statement, column));
    }
}

json_t *row_as_json(sqlite3_stmt *statement)
{
    json_t *row = json_object();

    for (int c = 0; c < sqlite3_column_count(statement); c++) {
        json_t *value = json_of(statement, c);
        const char *name = sqlite3_column_name(statement, c);
        char *key = sqlite3_mprintf(json_object_get(row, name) ? "%s:%d" : "%s", name, c + 1);

        json_object_set_new(row, key, value ? value : json_null());
        sqlite3_free(key);
    }
    return row;
}

static int print_json(sqlite3_stmt *statement, int columns)
{
    int step = 0;

    putchar('[');
    for (const char *before = ""; (step = next_row(statement)) == SQLITE_ROW; before = ",\n ") {
        json_t *row = row_as_json(statement);

        fputs(before, stdout);
        json_dumpf(row, stdout, JSON_REAL_PRECISION(15));
        json_decref(row);
    }
    puts("]");
    return step;
}

struct column {
    int width;
    bool textual;
};

/* Control characters become spaces, so a value can neither break a row nor drive the terminal. */
static char *cell_text(sqlite3_stmt *statement, int column)
{
    int type = sqlite3_column_type(statement, column);
    char *text = sqlite3_mprintf(
        "%s", type == SQLITE_FLOAT  ? format_number(sqlite3_column_double(statement, column)).text
              : type == SQLITE_NULL ? "-"
                                    : text_of(statement, column));

    for (char *c = text; c && *c; c++)
        *c = iscntrl((unsigned char)*c) ? ' ' : *c;
    return text;
}

static int characters(const char *text)
{
    int count = 0;

    for (; text && *text; text++)
        count += (*text & 0xC0) != 0x80;
    return count;
}

static void print_cell(const struct column *columns, int c, int count, char *text)
{
    int padding = columns[c].width > characters(text) ? columns[c].width - characters(text) : 0;
    bool last = c + 1 == count;

    printf("%*s%s%*s%s", columns[c].textual ? 0 : padding, "", text ? text : "",
           columns[c].textual && !last ? padding : 0, "", last ? "\n" : "  ");
    sqlite3_free(text);
}

static int print_text(sqlite3_stmt *statement, int count)
{
    struct column *columns = calloc((size_t)count, sizeof *columns);
    char **cells = calloc((size_t)count * (ROWS_MEASURED + 1), sizeof *cells);
    int step = columns && cells ? SQLITE_ROW : SQLITE_NOMEM, held = 0;

    for (int row = 0; step == SQLITE_ROW && row <= ROWS_MEASURED; row++, step = next_row(statement))
        for (int c = 0; c < count; c++, held++) {
            columns[c].textual |= row && sqlite3_column_type(statement, c) == SQLITE_TEXT;
            cells[held] = row ? cell_text(statement, c)
                              : sqlite3_mprintf("%s", sqlite3_column_name(statement, c));
            if (characters(cells[held]) > columns[c].width)
                columns[c].width = characters(cells[held]);
        }
    for (int i = 0; i < held; i++)
        print_cell(columns, i % count, count, cells[i]);
    for (; step == SQLITE_ROW; step = next_row(statement))
        for (int c = 0; c < count; c++)
            print_cell(columns, c, count, cell_text(statement, c));
    free(cells);
    free(columns);
    return step;
}

/* An underscore within a word, as in most of our names, means nothing to Markdown. */
static void print_plain(const char *text, enum format format)
{
    for (const char *c = text; c && *c; c++) {
        bool in_word = c > text && isalnum((unsigned char)c[-1]) && isalnum((unsigned char)c[1]);

        if (format == FORMAT_MARKDOWN && (strchr("\\`*[]<>&|~$#", *c) || (*c == '_' && !in_word)))
            putchar('\\');
        putchar(iscntrl((unsigned char)*c) ? ' ' : *c);
    }
}

void print_text_line(const char *text, enum format format)
{
    print_plain(text, format);
    putchar('\n');
}

static void print_markdown_row(sqlite3_stmt *statement, int columns, bool header)
{
    for (int c = 0; c < columns; c++) {
        char *value = header ? NULL : cell_text(statement, c);

        fputs("| ", stdout);
        print_plain(header ? sqlite3_column_name(statement, c) : value, FORMAT_MARKDOWN);
        putchar(' ');
        sqlite3_free(value);
    }
    puts("|");
}

static int print_markdown(sqlite3_stmt *statement, int columns)
{
    int step = 0;

    print_markdown_row(statement, columns, true);
    for (int c = 0; c < columns; c++)
        fputs("|---", stdout);
    puts("|");
    while ((step = next_row(statement)) == SQLITE_ROW)
        print_markdown_row(statement, columns, false);
    return step;
}

void print_table(const struct ho_trace_reading *reading, sqlite3_stmt *statement,
                 enum format format)
{
    static int (*const printers[])(sqlite3_stmt *, int) = {
        [FORMAT_TEXT] = print_text,
        [FORMAT_CSV] = print_csv,
        [FORMAT_JSON] = print_json,
        [FORMAT_MARKDOWN] = print_markdown,
    };
    int columns = sqlite3_column_count(statement);

    if (columns && printers[format](statement, columns) != SQLITE_DONE)
        ho_read_fail(reading, reading->trace->path);
}

void print_lines(const struct ho_trace_reading *reading, const char *asset, struct moment moment)
{
    const char *sql = ho_asset(asset);

    for (sqlite3_stmt *lines; (lines = ho_read_next(reading, NULL, &sql));) {
        sqlite3_bind_int64(lines, sqlite3_bind_parameter_index(lines, ":run"), moment.run);
        sqlite3_bind_int64(lines, sqlite3_bind_parameter_index(lines, ":ue"), moment.ue);
        sqlite3_bind_double(lines, sqlite3_bind_parameter_index(lines, ":t"), moment.t_ms);
        while (ho_read_row(reading, lines))
            if (sqlite3_column_type(lines, 0) == SQLITE_TEXT)
                puts((const char *)sqlite3_column_text(lines, 0));
    }
}

void print_summary(const struct ho_trace_reading *reading, int64_t run)
{
    print_lines(reading, "traces/query/digest.sql", (struct moment){ .run = run });
}
