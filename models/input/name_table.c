#include "models/input/name_table.h"

#include "core/base/random.h"

#include <string.h>

static int *slot_of(const struct ho_name_table *name_table, struct ho_tagged_name label)
{
    uint64_t hash = ho_hash(HO_HASH_START, label.name, strlen(label.name));

    for (uint64_t i = hash + (uint64_t)label.tag;; i++) {
        int *slot = &name_table->slots[i & (name_table->slot_count - 1)];

        if (!*slot || (name_table->labels.at[*slot - 1].tag == label.tag &&
                       !strcmp(name_table->labels.at[*slot - 1].name, label.name)))
            return slot;
    }
}

int ho_name_table_enrol(struct ho_scope *scope, struct ho_name_table *name_table,
                        struct ho_tagged_name label)
{
    if (2 * (size_t)name_table->labels.count >= name_table->slot_count) {
        ho_free(scope, name_table->slots);
        name_table->slot_count = name_table->slot_count ? 2 * name_table->slot_count : 64;
        name_table->slots = ho_alloc(scope, name_table->slot_count * sizeof *name_table->slots);
        for (int i = 0; i < name_table->labels.count; i++)
            *slot_of(name_table, name_table->labels.at[i]) = i + 1;
    }

    int *slot = slot_of(name_table, label);

    if (!*slot) {
        label.name = ho_format(scope, "%s", label.name);
        HO_PUSH(scope, name_table->labels, label);
        *slot = name_table->labels.count;
    }
    return *slot - 1;
}
