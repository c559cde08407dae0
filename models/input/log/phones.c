#include "models/input/log/phones.h"

#include "models/input/log/fields.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

struct ho_phones ho_phones_open(const struct ho_log_headings *headings)
{
    struct ho_scope *scope = &headings->table->sim->scope;
    struct ho_phones phones = { .headings = headings };
    bool *read =
        (bool *)ho_alloc(scope, (size_t)headings->table->headings.count + 1) - HO_NO_COLUMN;

    for (int q = 0; q < HO_LOG_COLUMNS; q++)
        read[headings->at[q]] |= q != HO_LOG_TECHNOLOGY && q != HO_LOG_UNIT;
    HO_EACH (level, headings->levels) {
        read[level->dbm] = !level->doubtful;
        read[level->cell] = read[level->carrier] = read[level->rsrq] = read[level->sinr] = true;
    }
    for (int c = 0; c < headings->table->headings.count; c++)
        if (!read[c])
            HO_PUSH(scope, phones.suspects, (struct ho_suspect){ .column = c });
    return phones;
}

static bool is_neighbours_row(const struct ho_log_headings *h)
{
    return ho_log_role(h->table, h->at[HO_LOG_ROLE]) == HO_ROLE_NEIGHBOUR ||
           (h->at[HO_LOG_IS_SERVING] != HO_NO_COLUMN &&
            !ho_log_flag(h->table, h->at[HO_LOG_IS_SERVING]));
}

/* A row that names none is of the operator before it. A phone seldom knows a neighbour's, and out
 * of coverage it writes words such as "No service". */
static void read_operator(struct ho_phones *phones)
{
    const struct ho_log_headings *h = phones->headings;
    struct ho_scope *scope = &h->table->sim->scope;
    struct ho_phrase name, key, cell = { "" };
    char *end = key.text;

    if (!ho_log_identity(h->table, h->at[HO_LOG_OPERATOR], &name) ||
        (!h->levels.at->name && !ho_log_identity(h->table, h->levels.at->cell, &cell)))
        return;
    for (const char *c = name.text + strspn(name.text, "0"); *c; c++)
        if (isalnum((unsigned char)*c) || !isascii(*c))
            *end++ = (char)tolower((unsigned char)*c);
    *end = '\0';
    if ((!*key.text || !strcmp(key.text, "65535")) && is_neighbours_row(h))
        return;
    phones->network =
        ho_name_table_enrol(scope, &phones->operators, (struct ho_tagged_name){ key.text, 0 });
    if (phones->network == phones->networks.count)
        HO_PUSH(scope, phones->networks,
                (struct ho_operator){ ho_format(scope, "%s", name.text),
                                      .first_line = h->table->line });

    int number =
        ho_name_table_enrol(scope, &phones->cells, (struct ho_tagged_name){ cell.text, 0 });
    struct ho_operator *own = &phones->networks.at[phones->network];

    own->rows++;
    if (number == phones->owners.count)
        HO_PUSH(scope, phones->owners, phones->network);
    else if (phones->owners.at[number] != phones->network)
        own->shares_a_cell = phones->networks.at[phones->owners.at[number]].shares_a_cell = true;
}

int ho_phones_read(struct ho_phones *phones, struct ho_name_table *names)
{
    const struct ho_table *table = phones->headings->table;
    const int *at = phones->headings->at;
    const char *name = at[HO_LOG_UE] == HO_NO_COLUMN ? "" : ho_table_text(table, at[HO_LOG_UE]);
    const char *sim = ho_table_text(table, at[HO_LOG_SIM]);
    struct ho_phrase joined;

    if (!name)
        ho_table_refuse(table, "%s is missing", table->headings.at[at[HO_LOG_UE]].text);
    if (sim) {
        snprintf(joined.text, sizeof joined.text, "%s%sSIM %s", name, *name ? " " : "", sim);
        name = joined.text;
    }
    read_operator(phones);
    return ho_name_table_enrol(&table->sim->scope, names,
                               (struct ho_tagged_name){ name, phones->network });
}

/* False once it has too many values. */
static bool count_value(struct ho_suspect *suspect, const char *text, bool new_instant)
{
    uint64_t value = ho_hash(0, text, strlen(text));
    int known = 0;

    while (known < suspect->value_count && suspect->values[known] != value)
        known++;
    if (known == HO_MOST_PHONES)
        return false;
    suspect->value_count += known == suspect->value_count;
    suspect->changes += !new_instant && value != suspect->last;
    suspect->last = suspect->values[known] = value;
    return true;
}

void ho_phones_add_row(struct ho_phones *phones, bool new_instant, bool clashes)
{
    int kept = 0;

    phones->rows++;
    phones->instants += new_instant;
    phones->clashes += clashes;
    HO_EACH (suspect, phones->suspects) {
        const char *text = ho_table_text(phones->headings->table, suspect->column);

        if (!text || count_value(suspect, text, new_instant))
            phones->suspects.at[kept++] = *suspect;
    }
    phones->suspects.count = kept;
}

/* At most times each of its values has one run of rows, or they alternate row by row. A measurement
 * that is logged faster than the clock ticks, such as the rank, changes at random instead. */
static bool takes_turns(const struct ho_phones *phones, const struct ho_suspect *suspect)
{
    int runs = phones->instants * (suspect->value_count - 1),
        rows = phones->rows - phones->instants;

    return suspect->changes &&
           ((suspect->changes <= runs && suspect->changes >= runs - runs / 10) ||
            suspect->changes >= rows - rows / 10);
}

/* Changes of serving cell to one that was left just before. */
static int count_returns(const struct ho_log *log)
{
    int returns = 0;

    HO_EACH (ue, log->ues)
        for (int i = 2; i < ue->stays.count; i++) {
            bool returned = false;

            for (int back = 2; back <= i && back <= HO_MOST_PHONES; back++)
                returned |= ue->stays.at[i - back].cell == ue->stays.at[i].cell;
            returns += returned;
        }
    return returns;
}

void ho_phones_check(const struct ho_phones *phones, const struct ho_log *log, int serving_rows)
{
    enum { LEAST_CLASHES = 2, LEAST_RETURNS = 8, LEAST_ROWS = 10 };
    const struct ho_table *table = phones->headings->table;
    int returns = count_returns(log), most_instants = phones->instants - phones->instants / 4;

    HO_EACH (network, phones->networks)
        if (network->rows == 1 && network->shares_a_cell && phones->rows >= LEAST_ROWS)
            ho_raise(&table->sim->scope, HO_BAD_INPUT,
                     "%s:%d: the operator \"%.60s\" is in this row alone, with another's cell; "
                     "spell it as in the other rows, or give shape if it is a second one",
                     table->path, network->first_line, network->name);
    HO_EACH (suspect, phones->suspects)
        if (phones->clashes >= LEAST_CLASHES && phones->clashes >= most_instants &&
            takes_turns(phones, suspect))
            ho_raise(
                &table->sim->scope, HO_BAD_INPUT,
                "%s: rows of one time contradict each other, and differ in \"%.60s\"; name that "
                "column in columns as ue or carrier, or give shape to let the later row count",
                table->path, table->headings.at[suspect->column].text);
    if (serving_rows && returns >= LEAST_RETURNS && returns > serving_rows / 2)
        ho_raise(
            &table->sim->scope, HO_BAD_INPUT,
            "%s: the serving cell goes back and forth in most rows, as if they were of several "
            "phones or links; give shape if they are of one, or else name the column that tells "
            "them apart with columns = { ue = \"HEADING\" }, from %s",
            table->path, ho_table_headings(table));
}

void ho_phones_name(const struct ho_phones *phones, struct ho_name_table *names)
{
    const struct ho_table *table = phones->headings->table;
    struct ho_scope *scope = &table->sim->scope;

    if (phones->networks.count < 2)
        return;
    HO_EACH (label, names->labels)
        label->name = ho_format(scope, "%s%s%s", label->name, *label->name ? " " : "",
                                phones->networks.at[(int)label->tag].name);
    ho_note(table->sim,
            ho_format(
                scope,
                "%s: %.60s names %d operators, such as \"%s\" and \"%s\", and each has its own UEs",
                table->path, table->headings.at[phones->headings->at[HO_LOG_OPERATOR]].text,
                phones->networks.count, phones->networks.at[0].name, phones->networks.at[1].name));
}
