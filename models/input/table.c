#include "models/input/table.h"

#include "models/input/text.h"

#include <csv.h>
#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_BYTES = 1 << 30, MAX_COLUMNS = 16384, MAX_TITLE_ROWS = 100, LONGEST_NUMBER = 64 };

#define OPTIONS (CSV_REPALL_NL | CSV_APPEND_NULL)
#define MINUS_SIGN "\xE2\x88\x92"

struct reader {
    struct ho_table table;
    struct csv_parser parser;
    char *file;
    const char *next;
    int lines_read;
    const char *first_row;
    int lines_above;     /* that row */
    const char *trailer; /* the first of the remarks that were cut off its end */

    /* The row's cells are written over one another in `text`, each with a NUL. */
    char *text, *text_end;
    HO_LIST(const char *) cells;
    bool row_ended;
    int header_width, first_width; /* of the header and the first row, empty cells included */
    bool has_short_rows;

    char decimal_mark; /* once a number has shown it */
    const char *doubt; /* the complaint about a number like 1,234, until then */
};

static struct reader *reader_of(const struct ho_table *table)
{
    return HO_OWNER(table, struct reader, table);
}

void ho_table_refuse(const struct ho_table *table, const char *format, ...)
{
    char message[sizeof table->sim->scope.error.message];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    ho_raise(&table->sim->scope, HO_BAD_INPUT,
             table->of_features ? "%s: feature %d: %s" : "%s:%d: %s", table->path, table->line,
             message);
}

static void take_cell(void *bytes, size_t size, void *self)
{
    struct reader *r = self;
    const char *cell = bytes;

    for (; size && isspace((unsigned char)*cell); size--)
        cell++;
    while (size && isspace((unsigned char)cell[size - 1]))
        size--;
    if (r->cells.count == MAX_COLUMNS)
        ho_table_refuse(&r->table, "more than the limit of %d columns", MAX_COLUMNS);
    HO_PUSH(&r->table.sim->scope, r->cells, r->text_end);
    memcpy(r->text_end, cell, size);
    r->text_end[size] = '\0';
    r->text_end += size + 1;
}

static void end_row(int terminator, void *self)
{
    ((struct reader *)self)->row_ended = true;
}

/* Without the empty cells at its end. */
static int filled_width(const struct reader *r)
{
    int width = r->cells.count;

    while (width && !*r->cells.at[width - 1])
        width--;
    return width;
}

/* libcsv gets a line at a time, so that rows know their lines. False for a quote left open. */
static bool parse_row(struct reader *r)
{
    r->table.line = r->lines_read + 1;
    r->cells.count = 0;
    r->text_end = r->text;
    for (r->row_ended = false; !r->row_ended && *r->next; r->lines_read++) {
        size_t size = strcspn(r->next, "\r\n");

        size += r->next[size] != '\0';
        if (csv_parse(&r->parser, r->next, size, take_cell, end_row, r) != size)
            ho_raise(&r->table.sim->scope, HO_FAILED, "out of memory");
        r->next += size;
        r->next += r->next[-1] == '\r' && *r->next == '\n';
    }
    if (r->row_ended)
        return true;
    /* Strict only now, so that a stray quote within a cell (12" dish) is let through. */
    csv_set_opts(&r->parser, OPTIONS | CSV_STRICT | CSV_STRICT_FINI);

    bool closed = !csv_fini(&r->parser, take_cell, end_row, r);

    csv_set_opts(&r->parser, OPTIONS);
    return closed;
}

static void close_parser(void *parser)
{
    csv_free(parser);
}

static void rewind_with(struct reader *r, char separator)
{
    csv_free(&r->parser);
    csv_init(&r->parser, OPTIONS);
    csv_set_delim(&r->parser, (unsigned char)separator);
    csv_set_blk_size(&r->parser, 1 << 16);
    r->next = r->file;
    r->lines_read = 0;
}

/* Letters of any script count, but not a degree sign, a no-break space or a replaced byte. */
static char *key_of(struct ho_scope *scope, const char *heading)
{
    char *key = ho_alloc(scope, strlen(heading) + 1), *end = key;

    for (const char *c = heading; *c; c++)
        if (*c == '\xC2' && c[1] && strchr("\xA0\xB0\xBA", c[1]))
            c++;
        else if (!strncmp(c, "\uFFFD", 3) || !strncmp(c, "\uFEFF", 3))
            c += 2;
        else if (isalnum((unsigned char)*c) || !isascii(*c))
            *end++ = (char)tolower((unsigned char)*c);
    return key;
}

const char *ho_table_heading(struct ho_sim *sim, struct ho_value value)
{
    return value.text ? value.text : ho_format(&sim->scope, "column %g", value.number);
}

static void take_headings(struct reader *r, bool numbered)
{
    struct ho_scope *scope = &r->table.sim->scope;

    HO_EACH (heading, r->table.headings) {
        ho_free(scope, (void *)heading->text);
        ho_free(scope, (void *)heading->key);
    }
    r->table.headings.count = 0;
    for (int i = 0, width = numbered ? r->cells.count : filled_width(r); i < width; i++) {
        const char *text = numbered ? ho_format(scope, "column %d", i + 1)
                                    : ho_format(scope, "%s", r->cells.at[i]);

        HO_PUSH(scope, r->table.headings, (struct ho_heading){ text, key_of(scope, text) });
    }
}

/* Numbers, dates and times, as against words. */
static bool is_figure(const char *text)
{
    return isdigit((unsigned char)text[strspn(text, "+-.")]) &&
           !text[strspn(text, "0123456789+-.,:/_ eETZ")];
}

static int count_figures(const struct reader *r)
{
    int count = 0;

    HO_EACH (cell, r->cells)
        count += is_figure(*cell);
    return count;
}

/* With no heading to look for, a row of plain words takes the place of the title above it. */
static bool is_wording(const struct reader *r)
{
    const char *first = ho_table_text(&r->table, 0);

    return first && isalpha((unsigned char)*first) && !strpbrk(first, "0123456789") &&
           strcasecmp(first, "inf") != 0;
}

/* A title may pass for the header, so a wider row wins until the figures start. */
static int rate_header(struct reader *r, bool (*is_header)(const struct ho_table *, const void *),
                       const void *context, int *line)
{
    int best = 0;

    for (int row = 0; row <= MAX_TITLE_ROWS && *r->next && parse_row(r); row++) {
        if (best > MAX_COLUMNS && count_figures(r))
            break;
        take_headings(r, false);

        bool found = is_header ? is_header(&r->table, context)
                               : filled_width(r) > 1 || ho_table_text(&r->table, 0);
        int score = found ? MAX_COLUMNS + r->cells.count : r->table.headings.count;

        if (score > best || (!is_header && is_wording(r))) {
            best = score;
            *line = r->table.line;
        }
        if (found && count_figures(r))
            break;
    }
    return best;
}

/* The separator is the one that splits the header most. The comma is tried last, since in a file
 * of one column it is a decimal mark. */
static void find_header(struct reader *r, bool (*is_header)(const struct ho_table *, const void *),
                        const void *context)
{
    int best_score = 0, best_line = 0;
    char best_separator = 0;

    for (const char *separator = "\t;|,"; *separator; separator++) {
        rewind_with(r, *separator);

        int line = 0, score = rate_header(r, is_header, context, &line);

        if (score > best_score) {
            best_score = score;
            best_line = line;
            best_separator = *separator;
        }
    }
    if (!best_score)
        ho_raise(&r->table.sim->scope, HO_BAD_INPUT, "%s: there is no header row", r->table.path);
    rewind_with(r, best_separator);
    while (r->lines_read < best_line - 1)
        parse_row(r);

    const char *start = r->next;

    parse_row(r);
    r->header_width = r->cells.count;
    take_headings(r, true);
    if (count_figures(r) && (!is_header || is_header(&r->table, context))) {
        r->next = start;
        r->lines_read = best_line - 1;
        return;
    }
    take_headings(r, false);
    if (is_header && !is_header(&r->table, context) && 3 * count_figures(r) >= filled_width(r))
        ho_table_refuse(&r->table,
                        "the header row is missing; add one, or give column numbers, from 1, in "
                        "place of headings. This row is %s",
                        ho_table_headings(&r->table));
}

/* A row of words that does not fill the columns, or a label with a colon and its value. */
static bool is_remark(const struct reader *r)
{
    int width = filled_width(r);
    const char *first = width ? r->cells.at[0] : "";
    bool words = !is_figure(first);

    for (int i = 1; i < width; i++)
        words &= !*r->cells.at[i] || isalpha((unsigned char)*r->cells.at[i]);
    return width < r->table.headings.count && (words || first[strlen(first) - !!*first] == ':');
}

void ho_table_rewind(struct ho_table *table)
{
    struct reader *r = reader_of(table);

    rewind_with(r, (char)csv_get_delim(&r->parser));
    r->next = r->first_row;
    r->lines_read = r->lines_above;
}

/* Goes up from the last line, as far as there are only remarks and empty rows. */
static void cut_trailer(struct reader *r)
{
    const char *first_row = r->first_row = r->next;
    int line = r->table.line;

    r->lines_above = r->lines_read;
    for (char *end = strchr(first_row, '\0'), *start = NULL; end > first_row; end = start) {
        int quotes = 0;

        for (start = end - 1; start > first_row && !strchr("\r\n", start[-1]);)
            start--;
        for (const char *c = start; c < end; c++)
            quotes += *c == '"';
        r->next = start;
        if (quotes % 2 || !parse_row(r) || !is_remark(r))
            break;
        if (filled_width(r)) {
            ho_free(&r->table.sim->scope, (void *)r->trailer);
            r->trailer = ho_format(&r->table.sim->scope, "%s", r->cells.at[0]);
        }
        *start = '\0';
    }
    ho_table_rewind(&r->table);
    r->table.line = line;
}

static struct reader *open_text(struct ho_sim *sim, const char *path, char *text)
{
    struct reader *r = ho_alloc(&sim->scope, sizeof *r);

    r->table = (struct ho_table){ .sim = sim, .path = path };
    r->file = text;
    r->text = ho_alloc(&sim->scope, strlen(r->file) + 1);
    ho_defer(&sim->scope, close_parser, &r->parser);
    return r;
}

struct ho_table *ho_table_open(struct ho_sim *sim, const char *path,
                               bool (*is_header)(const struct ho_table *, const void *),
                               const void *context)
{
    struct reader *r = open_text(sim, path, ho_text_read(&sim->scope, path, "CSV", MAX_BYTES));

    find_header(r, is_header, context);
    cut_trailer(r);
    return &r->table;
}

struct ho_table *ho_table_of_features(struct ho_sim *sim, const char *path, char *text)
{
    struct reader *r = open_text(sim, path, text);

    r->table.of_features = true;
    rewind_with(r, ',');
    parse_row(r);
    take_headings(r, false);
    r->first_row = r->next;
    return &r->table;
}

static const char *cell_at(const struct reader *r, int column)
{
    return column >= 0 && column < r->cells.count ? r->cells.at[column] : "";
}

/* As where files were joined end to end. */
static bool repeats_header(const struct reader *r)
{
    for (int i = 0; i < r->table.headings.count; i++)
        if (strcmp(cell_at(r, i), r->table.headings.at[i].text) != 0)
            return false;
    return true;
}

/* Full rows may end in spare separators if all do alike. Otherwise a stray one has shifted the
 * cells. The one short row of a file, if it lacks its line end too, may stop within a number. */
static void check_width(struct reader *r)
{
    int width = r->cells.count, named = r->table.headings.count;

    if (!r->first_width)
        r->first_width = width;
    if (filled_width(r) > named)
        ho_table_refuse(&r->table, "the header has %d columns, but this row has %d", named, width);
    if (width != r->first_width && width >= r->header_width && r->first_width >= r->header_width)
        ho_table_refuse(&r->table, "the first row has %d columns, but this one has %d",
                        r->first_width, width);
    if (width < named && !r->has_short_rows && !strchr("\r\n", r->next[-1]))
        ho_table_refuse(&r->table, "the file is cut short, after %d of this row's %d columns",
                        width, named);
    r->has_short_rows |= width < named;
}

static bool is_one_of(const char *text, const char *const *words)
{
    while (*words && strcasecmp(text, *words) != 0)
        words++;
    return *words;
}

static bool is_summary(const struct reader *r)
{
    static const char *const labels[] = { "total",   "totals", "total:", "grand total", "sum",
                                          "average", "avg",    "mean",   "median",      "min",
                                          "max",     "count",  NULL };

    return !*r->next && is_one_of(r->cells.at[0], labels);
}

bool ho_table_next(struct ho_table *table)
{
    struct reader *r = reader_of(table);

    while (*r->next) {
        if (!parse_row(r))
            ho_table_refuse(table, "a quote is opened and never closed");
        if (table->of_features) {
            table->line = (int)strtol(r->cells.at[0], NULL, 10);
            return true;
        }
        if (!filled_width(r) || (*r->cells.at[0] == '#' && is_remark(r)))
            continue;
        check_width(r);
        if (is_summary(r))
            ho_table_refuse(table, "the last row is a summary (\"%s\"); remove it", r->cells.at[0]);
        if (!repeats_header(r))
            return true;
    }
    if (r->doubt && !r->decimal_mark)
        ho_raise(&table->sim->scope, HO_BAD_INPUT, "%s", r->doubt);
    if (r->trailer)
        ho_note(table->sim,
                ho_format(&table->sim->scope, "%s: skipped the closing remarks, from \"%s\" on",
                          table->path, r->trailer));
    r->trailer = NULL;
    if (table->keeps_text)
        return false;
    ho_free(&table->sim->scope, r->file);
    ho_free(&table->sim->scope, r->text);
    r->file = r->text = NULL;
    r->next = "";
    return false;
}

static int search(const struct ho_table *table, const char *heading, bool whole, int from)
{
    char *key = key_of(&table->sim->scope, heading);
    int column = from;

    while (column < table->headings.count &&
           !(whole ? !strcmp(table->headings.at[column].key, key)
                   : strstr(table->headings.at[column].key, key) != NULL))
        column++;
    ho_free(&table->sim->scope, key);
    return column < table->headings.count ? column : HO_NO_COLUMN;
}

int ho_table_find(const struct ho_table *table, const char *heading)
{
    int column = search(table, heading, true, 0);
    char *end = NULL;

    if (column != HO_NO_COLUMN || strncmp(heading, "column ", strlen("column ")) != 0)
        return column;

    long number = strtol(heading + strlen("column "), &end, 10);

    return !*end && number >= 1 && number <= table->headings.count ? (int)number - 1 : HO_NO_COLUMN;
}

int ho_table_find_part(const struct ho_table *table, const char *part)
{
    return search(table, part, false, 0);
}

int ho_table_require(const struct ho_table *table, const char *heading)
{
    int column = ho_table_find(table, heading);

    if (column == HO_NO_COLUMN)
        ho_table_refuse(table, "there is no column \"%s\" among %s", heading,
                        ho_table_headings(table));
    if (search(table, heading, true, column + 1) != HO_NO_COLUMN)
        ho_table_refuse(table, "two columns are called \"%s\"; rename one", heading);
    return column;
}

const char *ho_table_headings(const struct ho_table *table)
{
    enum { ROOM = 600 };
    char *list = ho_alloc(&table->sim->scope, ROOM);
    int used = 0;

    for (int i = 0; i < table->headings.count && used < ROOM; i++)
        used += snprintf(list + used, (size_t)(ROOM - used), "%s%.60s", i ? ", " : "",
                         table->headings.at[i].text);
    return list;
}

const char *ho_table_text(const struct ho_table *table, int column)
{
    static const char *const missing[] = { "",       "-",    "--",  "---",     "\u2013",
                                           "\u2014", "?",    "n/a", "#n/a",    "n.a.",
                                           "na",     "<na>", "nan", "-nan",    "null",
                                           "\\N",    "none", "nil", "unknown", "undefined",
                                           NULL };
    const char *text = cell_at(reader_of(table), column);

    return !isdigit((unsigned char)text[*text == '-']) && is_one_of(text, missing) ? NULL : text;
}

/* With either decimal mark. NaN if it is no number. */
static double from_ascii(const char *text)
{
    char copy[LONGEST_NUMBER], *end = NULL;
    size_t size = strspn(text, "0123456789+-.,eE");

    if (!size || text[size] || size >= sizeof copy)
        return NAN;
    memcpy(copy, text, size + 1);
    if (strchr(copy, ','))
        *strchr(copy, ',') = '.';

    double number = strtod(copy, &end);

    return *end ? NAN : number;
}

static double to_number(const char *text)
{
    if (!strncmp(text, MINUS_SIGN, strlen(MINUS_SIGN)))
        return -from_ascii(text + strlen(MINUS_SIGN));
    return from_ascii(text);
}

/* A file has one decimal mark. Where semicolons do not vouch for the comma, 1,234 may be over a
 * thousand, unless its range or another number shows that it is not. */
static void check_mark(struct reader *r, int column, double number, double max)
{
    const char *text = r->cells.at[column], *mark = strpbrk(text, ".,");

    if (!mark || *mark == r->decimal_mark)
        return;

    const char *heading = r->table.headings.at[column].text;
    bool may_group = *mark == ',' && csv_get_delim(&r->parser) != ';' && strlen(mark) == 4 &&
                     fabs(number) >= 1 && fabs(number) < 1000 && fabs(number) * 1000 <= max;

    if (r->decimal_mark || (r->doubt && *mark == '.'))
        ho_table_refuse(&r->table,
                        "%s is \"%s\", but earlier numbers have a %s; use one decimal mark, and "
                        "no mark between thousands",
                        heading, text, *mark == '.' ? "comma" : "point");
    if (!may_group)
        r->decimal_mark = *mark;
    else if (!r->doubt)
        r->doubt =
            ho_format(&r->table.sim->scope,
                      "%s:%d: %s is \"%s\", which may be %g or %g; write it without the comma",
                      r->table.path, r->table.line, heading, text, number, number * 1000);
}

double ho_table_number(struct ho_table *table, int column, double min, double max)
{
    const char *text = ho_table_text(table, column);

    if (!text)
        return NAN;

    double number = to_number(text);

    if (!(number >= min && number <= max))
        ho_table_refuse(table, "%s must be a number from %.10g to %.10g, not \"%.60s\"%s",
                        table->headings.at[column].text, min, max, text,
                        isnan(number) && isdigit((unsigned char)*text)
                            ? "; leave out units and marks between thousands"
                            : "");
    check_mark(reader_of(table), column, number, fmax(max, -min));
    return number;
}

bool ho_table_equals(const struct ho_table *table, int column, struct ho_value value)
{
    const char *text = cell_at(reader_of(table), column);

    if (value.text && !strcasecmp(text, value.text))
        return true;
    return to_number(text) == (value.text ? to_number(value.text) : value.number);
}
