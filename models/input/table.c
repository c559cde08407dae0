#include "models/input/table.h"

#include "models/input/table_text.h"
#include "models/input/text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_BYTES = 1 << 30, LONGEST_NUMBER = 64 };

#define MINUS_SIGN "\xE2\x88\x92"

static struct ho_csv *reader_of(const struct ho_table *table)
{
    return HO_OWNER(table, struct ho_csv, table);
}

/* A row of words that does not fill the columns, or a label with a colon and its value. */
static bool is_remark(const struct ho_csv *r)
{
    int width = ho_csv_filled_width(r);
    const char *first = width ? r->cells.at[0] : "";
    bool words = !ho_csv_is_figure(first);

    for (int i = 1; i < width; i++)
        words &= !*r->cells.at[i] || isalpha((unsigned char)*r->cells.at[i]);
    return width < r->table.headings.count && (words || first[strlen(first) - !!*first] == ':');
}

void ho_table_rewind(struct ho_table *table)
{
    struct ho_csv *r = reader_of(table);

    ho_csv_rewind(r, (char)csv_get_delim(&r->parser));
    r->next = r->first_row;
    r->lines_read = r->lines_above;
}

/* Goes up from the last line, as far as there are only remarks and empty rows. */
static void cut_trailer(struct ho_csv *r)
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
        if (quotes % 2 || !ho_csv_parse_row(r) || !is_remark(r))
            break;
        if (ho_csv_filled_width(r)) {
            ho_free(&r->table.sim->scope, (void *)r->trailer);
            r->trailer = ho_format(&r->table.sim->scope, "%s", r->cells.at[0]);
        }
        *start = '\0';
    }
    ho_table_rewind(&r->table);
    r->table.line = line;
}

struct ho_table *ho_table_open(struct ho_sim *sim, const char *path,
                               bool (*is_header)(const struct ho_table *, const void *),
                               const void *context)
{
    struct ho_csv *r = ho_csv_open(sim, path, ho_text_read(&sim->scope, path, "CSV", MAX_BYTES));

    ho_csv_find_header(r, is_header, context);
    cut_trailer(r);
    return &r->table;
}

struct ho_table *ho_table_of_features(struct ho_sim *sim, const char *path, char *text)
{
    struct ho_csv *r = ho_csv_open(sim, path, text);

    r->table.of_features = true;
    ho_csv_rewind(r, ',');
    ho_csv_parse_row(r);
    ho_csv_take_headings(r, false);
    r->first_row = r->next;
    return &r->table;
}

static const char *cell_at(const struct ho_csv *r, int column)
{
    return column >= 0 && column < r->cells.count ? r->cells.at[column] : "";
}

/* As where files were joined end to end. */
static bool repeats_header(const struct ho_csv *r)
{
    for (int i = 0; i < r->table.headings.count; i++)
        if (strcmp(cell_at(r, i), r->table.headings.at[i].text) != 0)
            return false;
    return true;
}

/* Full rows may end in spare separators if all do alike. Otherwise a stray one has shifted the
 * cells. The one short row of a file, if it lacks its line end too, may stop within a number. */
static void check_width(struct ho_csv *r)
{
    int width = r->cells.count, named = r->table.headings.count;

    if (!r->first_width)
        r->first_width = width;
    if (ho_csv_filled_width(r) > named)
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

static bool is_summary(const struct ho_csv *r)
{
    static const char *const labels[] = { "total",   "totals", "total:", "grand total", "sum",
                                          "average", "avg",    "mean",   "median",      "min",
                                          "max",     "count",  NULL };

    return !*r->next && is_one_of(r->cells.at[0], labels);
}

bool ho_table_next(struct ho_table *table)
{
    struct ho_csv *r = reader_of(table);

    while (*r->next) {
        if (!ho_csv_parse_row(r))
            ho_table_refuse(table, "a quote is opened and never closed");
        if (table->of_features) {
            table->line = (int)strtol(r->cells.at[0], NULL, 10);
            return true;
        }
        if (!ho_csv_filled_width(r) || (*r->cells.at[0] == '#' && is_remark(r)))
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
static void check_mark(struct ho_csv *r, int column, double number, double max)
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
