/* Finds a table's header among its first rows, and a column by its heading. */
#include "models/input/table_text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_TITLE_ROWS = 100 };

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

void ho_csv_take_headings(struct ho_csv *r, bool numbered)
{
    struct ho_scope *scope = &r->table.sim->scope;

    HO_EACH (heading, r->table.headings) {
        ho_free(scope, (void *)heading->text);
        ho_free(scope, (void *)heading->key);
    }
    r->table.headings.count = 0;
    for (int i = 0, width = numbered ? r->cells.count : ho_csv_filled_width(r); i < width; i++) {
        const char *text = numbered ? ho_format(scope, "column %d", i + 1)
                                    : ho_format(scope, "%s", r->cells.at[i]);

        HO_PUSH(scope, r->table.headings, (struct ho_heading){ text, key_of(scope, text) });
    }
}

static int count_figures(const struct ho_csv *r)
{
    int count = 0;

    HO_EACH (cell, r->cells)
        count += ho_csv_is_figure(*cell);
    return count;
}

/* With no heading to look for, a row of plain words takes the place of the title above it. */
static bool is_wording(const struct ho_csv *r)
{
    const char *first = ho_table_text(&r->table, 0);

    return first && isalpha((unsigned char)*first) && !strpbrk(first, "0123456789") &&
           strcasecmp(first, "inf") != 0;
}

/* A title may pass for the header, so a wider row wins until the figures start. */
static int rate_header(struct ho_csv *r, bool (*is_header)(const struct ho_table *, const void *),
                       const void *context, int *line)
{
    int best = 0;

    for (int row = 0; row <= MAX_TITLE_ROWS && *r->next && ho_csv_parse_row(r); row++) {
        if (best > HO_MAX_COLUMNS && count_figures(r))
            break;
        ho_csv_take_headings(r, false);

        bool found = is_header ? is_header(&r->table, context)
                               : ho_csv_filled_width(r) > 1 || ho_table_text(&r->table, 0);
        int score = found ? HO_MAX_COLUMNS + r->cells.count : r->table.headings.count;

        if (score > best || (!is_header && is_wording(r))) {
            best = score;
            *line = r->table.line;
        }
        if (found && count_figures(r))
            break;
    }
    return best;
}

void ho_csv_find_header(struct ho_csv *r, bool (*is_header)(const struct ho_table *, const void *),
                        const void *context)
{
    int best_score = 0, best_line = 0;
    char best_separator = 0;

    for (const char *separator = "\t;|,"; *separator; separator++) {
        ho_csv_rewind(r, *separator);

        int line = 0, score = rate_header(r, is_header, context, &line);

        if (score > best_score) {
            best_score = score;
            best_line = line;
            best_separator = *separator;
        }
    }
    if (!best_score)
        ho_raise(&r->table.sim->scope, HO_BAD_INPUT, "%s: there is no header row", r->table.path);
    ho_csv_rewind(r, best_separator);
    while (r->lines_read < best_line - 1)
        ho_csv_parse_row(r);

    const char *start = r->next;

    ho_csv_parse_row(r);
    r->header_width = r->cells.count;
    ho_csv_take_headings(r, true);
    if (count_figures(r) && (!is_header || is_header(&r->table, context))) {
        r->next = start;
        r->lines_read = best_line - 1;
        return;
    }
    ho_csv_take_headings(r, false);
    if (is_header && !is_header(&r->table, context) &&
        3 * count_figures(r) >= ho_csv_filled_width(r))
        ho_table_refuse(&r->table,
                        "the header row is missing; add one, or give column numbers, from 1, in "
                        "place of headings. This row is %s",
                        ho_table_headings(&r->table));
}

static int search(const struct ho_table *table, const char *heading, int from)
{
    char *key = key_of(&table->sim->scope, heading);
    int column = from;

    while (column < table->headings.count && strcmp(table->headings.at[column].key, key) != 0)
        column++;
    ho_free(&table->sim->scope, key);
    return column < table->headings.count ? column : HO_NO_COLUMN;
}

int ho_table_find(const struct ho_table *table, const char *heading)
{
    int column = search(table, heading, 0);
    char *end = NULL;

    if (column != HO_NO_COLUMN || strncmp(heading, "column ", strlen("column ")) != 0)
        return column;

    long number = strtol(heading + strlen("column "), &end, 10);

    return !*end && number >= 1 && number <= table->headings.count ? (int)number - 1 : HO_NO_COLUMN;
}

int ho_table_require(const struct ho_table *table, const char *heading)
{
    int column = ho_table_find(table, heading);

    if (column == HO_NO_COLUMN)
        ho_table_refuse(table, "there is no column \"%s\" among %s", heading,
                        ho_table_headings(table));
    if (search(table, heading, column + 1) != HO_NO_COLUMN)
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
