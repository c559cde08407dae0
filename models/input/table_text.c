#include "models/input/table_text.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define OPTIONS (CSV_REPALL_NL | CSV_APPEND_NULL)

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
    struct ho_csv *r = self;
    const char *cell = bytes;

    for (; size && isspace((unsigned char)*cell); size--)
        cell++;
    while (size && isspace((unsigned char)cell[size - 1]))
        size--;
    if (r->cells.count == HO_MAX_COLUMNS)
        ho_table_refuse(&r->table, "more than the limit of %d columns", HO_MAX_COLUMNS);
    HO_PUSH(&r->table.sim->scope, r->cells, r->text_end);
    memcpy(r->text_end, cell, size);
    r->text_end[size] = '\0';
    r->text_end += size + 1;
}

static void end_row(int terminator, void *self)
{
    ((struct ho_csv *)self)->row_ended = true;
}

int ho_csv_filled_width(const struct ho_csv *r)
{
    int width = r->cells.count;

    while (width && !*r->cells.at[width - 1])
        width--;
    return width;
}

bool ho_csv_parse_row(struct ho_csv *r)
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

void ho_csv_rewind(struct ho_csv *r, char separator)
{
    csv_free(&r->parser);
    csv_init(&r->parser, OPTIONS);
    csv_set_delim(&r->parser, (unsigned char)separator);
    csv_set_blk_size(&r->parser, 1 << 16);
    r->next = r->file;
    r->lines_read = 0;
}

struct ho_csv *ho_csv_open(struct ho_sim *sim, const char *path, char *text)
{
    struct ho_csv *r = ho_alloc(&sim->scope, sizeof *r);

    r->table = (struct ho_table){ .sim = sim, .path = path };
    r->file = text;
    r->text = ho_alloc(&sim->scope, strlen(r->file) + 1);
    ho_defer(&sim->scope, close_parser, &r->parser);
    return r;
}

bool ho_csv_is_figure(const char *text)
{
    return isdigit((unsigned char)text[strspn(text, "+-.")]) &&
           !text[strspn(text, "0123456789+-.,:/_ eETZ")];
}
