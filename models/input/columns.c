#include "models/input/columns.h"

#include "core/base/suggest.h"

#include <string.h>

void ho_columns_check(struct ho_sim *sim, const void *object, const struct ho_columns *columns)
{
    HO_EACH (pair, *columns->map) {
        struct ho_suggestion suggestion = { .word = pair->key.text };
        const struct ho_column_rule *quantity = columns->quantities;
        const char *names = NULL;

        if (!pair->key.text || pair->object ||
            (pair > columns->map->at && !strcmp(pair[-1].key.text, pair->key.text)))
            ho_refuse(sim, object, "write columns = { name = \"HEADING\" or column number, ... }");
        for (; quantity->name && strcmp(quantity->name, pair->key.text) != 0; quantity++) {
            ho_suggest(&suggestion, quantity->name);
            names =
                names ? ho_format(&sim->scope, "%s, %s", names, quantity->name) : quantity->name;
        }
        if (!quantity->name)
            ho_refuse(sim, object, "columns takes %s, but not \"%s\"%s", names, pair->key.text,
                      ho_suggestion_hint(&suggestion).text);
    }
}

static const struct ho_value *mapped(const struct ho_columns *columns,
                                     const struct ho_column_rule *quantity)
{
    HO_EACH (pair, *columns->map)
        if (!strcmp(pair->key.text, quantity->name))
            return &pair->value;
    return NULL;
}

bool ho_columns_speak_of(const struct ho_columns *columns, int quantity)
{
    const struct ho_column_rule *own = &columns->quantities[quantity];

    for (const struct ho_column_rule *other = columns->quantities; other->name; other++)
        if ((other == own || (own->group && other->group == own->group)) && mapped(columns, other))
            return true;
    return false;
}

/* NULL if it is not to be read. */
static const char *heading_of(const struct ho_columns *columns, const struct ho_table *table,
                              int quantity)
{
    const struct ho_column_rule *own = &columns->quantities[quantity];

    if (ho_columns_speak_of(columns, quantity)) {
        const struct ho_value *value = mapped(columns, own);
        const char *heading = value ? ho_table_heading(table->sim, *value) : "";

        return *heading ? heading : NULL;
    }

    int column = ho_table_find(table, own->name);

    for (int i = 0; column == HO_NO_COLUMN && *ho_choice_name(own->usual, i).text; i++)
        column = ho_table_find(table, ho_choice_name(own->usual, i).text);
    return column == HO_NO_COLUMN ? NULL : table->headings.at[column].text;
}

bool ho_columns_have(const struct ho_columns *columns, const struct ho_table *table, int quantity)
{
    const char *heading = heading_of(columns, table, quantity);

    return heading && ho_table_find(table, heading) != HO_NO_COLUMN;
}

int ho_columns_find(const struct ho_columns *columns, const struct ho_table *table, int quantity)
{
    const char *heading = heading_of(columns, table, quantity);

    return heading ? ho_table_require(table, heading) : HO_NO_COLUMN;
}
