#include "models/input/table.h"
#include "models/input/text.h"
#include "policies/papers/dense/records.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define LARGEST 1e9

static bool is_header(const struct ho_table *table, const void *context)
{
    return ho_table_find(table, "label") != HO_NO_COLUMN;
}

/* A feature has a column for each step, or one for all. */
static void find_columns(const struct ho_table *table, const char *const *names, int *columns)
{
    for (int i = 0; i < HO_WINDOW_WIDTH; i++) {
        const char *constant = ho_window_names[i % HO_WINDOW_FEATURES];
        bool steady = ho_table_find(table, constant) != HO_NO_COLUMN;

        if (steady && ho_table_find(table, names[i]) != HO_NO_COLUMN)
            ho_table_refuse(table, "there is both a column %s, for all steps, and %s; remove one",
                            constant, names[i]);
        columns[i] = ho_table_require(table, steady ? constant : names[i]);
    }
}

static float label_of(const struct ho_table *table, int column)
{
    const char *text = ho_table_text(table, column);

    for (int c = 0; c < HO_CHOICES; c++) {
        struct ho_phrase name = ho_choice_name(HO_CHOICE_NAMES, c);

        if (ho_table_equals(table, column, (struct ho_value){ .text = name.text }) ||
            ho_table_equals(table, column, (struct ho_value){ .number = c }))
            return (float)c;
    }
    ho_table_refuse(table, "label must be stay, best or second, or 0, 1 or 2, not \"%.60s\"",
                    text ? text : "");
}

/* Names that hash alike only stay on one side of a split together. */
static int user_of(const struct ho_table *table, int column)
{
    const char *text = ho_table_text(table, column);
    char *end = NULL;

    if (!text)
        ho_table_refuse(table, "user is missing; it keeps a user's records on one side of a split");

    double number = strtod(text, &end);

    if (!*end && number >= 0 && number <= INT_MAX && number == floor(number))
        return (int)number;

    char *outline = ho_text_outline(&table->sim->scope, text);
    uint64_t hash = ho_hash(HO_HASH_START, outline, strlen(outline));

    ho_free(&table->sim->scope, outline);
    return (int)(hash % INT_MAX);
}

struct ho_dataset ho_records_read(struct ho_sim *sim, const char *path)
{
    struct ho_dataset records = ho_records_none(sim);
    struct ho_table *table = ho_table_open(sim, path, is_header, NULL);
    int label = ho_table_require(table, "label"), user = ho_table_require(table, "user");
    int columns[HO_WINDOW_WIDTH];
    float record[HO_WINDOW_WIDTH];

    find_columns(table, records.names, columns);
    while (ho_table_next(table)) {
        if (records.rows.count == HO_MAX_RECORDS)
            ho_table_refuse(table, "more than the limit of %d records", HO_MAX_RECORDS);
        for (int i = 0; i < HO_WINDOW_WIDTH; i++)
            record[i] = (float)ho_table_number(table, columns[i], -LARGEST, LARGEST);
        ho_dataset_add(&records, record, label_of(table, label), user_of(table, user));
    }
    if (!records.rows.count)
        ho_raise(&sim->scope, HO_BAD_INPUT, "%s: there are no records below the header", path);
    return records;
}
