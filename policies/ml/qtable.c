#include "policies/ml/qtable.h"

#include <math.h>

#define FORM "qtable/1"

/* A state's actions lie side by side from here on, since they are read together. */
static size_t home_of(uint64_t state)
{
    return (state ^ state >> 29) * UINT64_C(0x9e3779b97f4a7c15) >> 32;
}

static struct ho_qentry *place_of(const struct ho_qtable *table, uint64_t state, uint32_t action)
{
    for (size_t at = home_of(state);; at++) {
        struct ho_qentry *entry = &table->entries[at & (table->room - 1)];

        if (!entry->action || (entry->state == state && entry->action == action))
            return entry;
    }
}

static void make_room(struct ho_qtable *table, size_t count)
{
    struct ho_qtable old = *table;

    if (2 * count <= table->room)
        return;
    for (table->room = 1024; table->room < 2 * count;)
        table->room *= 2;
    table->entries = ho_alloc(table->scope, table->room * sizeof *table->entries);
    for (size_t i = 0; i < old.room; i++)
        if (old.entries[i].action)
            *place_of(table, old.entries[i].state, old.entries[i].action) = old.entries[i];
    ho_free(table->scope, old.entries);
}

float ho_q_value(const struct ho_qtable *table, uint64_t state, int action)
{
    return table->room ? place_of(table, state, (uint32_t)action + 1)->value : 0;
}

void ho_q_update(struct ho_qtable *table, uint64_t state, int action, double target, double rate)
{
    make_room(table, table->count + 1);

    struct ho_qentry *entry = place_of(table, state, (uint32_t)action + 1);

    table->count += !entry->action;
    *entry = (struct ho_qentry){ state, (uint32_t)action + 1,
                                 (float)(entry->value + rate * (target - entry->value)) };
}

int ho_q_list(const struct ho_qtable *table, uint64_t state, struct ho_qentry *entries, int most)
{
    int count = 0;

    for (size_t at = home_of(state); table->room && count < most; at++) {
        const struct ho_qentry *entry = &table->entries[at & (table->room - 1)];

        if (!entry->action)
            break;
        if (entry->state == state)
            entries[count++] = *entry;
    }
    return count;
}

void ho_q_save(const struct ho_qtable *table, struct ho_knowledge *knowledge, const char *part)
{
    struct ho_qentry *used = ho_alloc(table->scope, table->count * sizeof *used), *next = used;

    for (size_t i = 0; i < table->room; i++)
        if (table->entries[i].action)
            *next++ = table->entries[i];
    ho_know_part(knowledge, part, FORM, used, table->count * sizeof *used);
    ho_know_figure(knowledge, ho_format(table->scope, "%s.pairs", part), NAN, (double)table->count);
    ho_free(table->scope, used);
}

void ho_q_load(struct ho_qtable *table, const struct ho_knowledge *knowledge, const char *part)
{
    const struct ho_part *stored = ho_known_part(table->scope, knowledge, part, FORM);
    const struct ho_qentry *entries = stored->bytes;
    size_t count = stored->size / sizeof *entries;

    if (stored->size % sizeof *entries)
        ho_refuse_damaged(table->scope, knowledge, part, "is cut short");
    make_room(table, count);
    for (const struct ho_qentry *entry = entries; entry < entries + count; entry++) {
        if (!entry->action || entry->action > INT32_MAX || !isfinite(entry->value))
            ho_refuse_damaged(table->scope, knowledge, part,
                              "has an entry that is no action's value");
        ho_q_update(table, entry->state, (int)entry->action - 1, entry->value, 1);
    }
}
