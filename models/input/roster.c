#include "models/input/roster.h"

#include "core/base/random.h"

#include <string.h>

static int *slot_of(const struct ho_roster *roster, struct ho_tagged_name label)
{
    uint64_t hash = ho_hash(HO_HASH_START, label.name, strlen(label.name));

    for (uint64_t i = hash + (uint64_t)label.tag;; i++) {
        int *slot = &roster->slots[i & (roster->slot_count - 1)];

        if (!*slot || (roster->labels.at[*slot - 1].tag == label.tag &&
                       !strcmp(roster->labels.at[*slot - 1].name, label.name)))
            return slot;
    }
}

int ho_roster_enrol(struct ho_scope *scope, struct ho_roster *roster, struct ho_tagged_name label)
{
    if (2 * (size_t)roster->labels.count >= roster->slot_count) {
        ho_free(scope, roster->slots);
        roster->slot_count = roster->slot_count ? 2 * roster->slot_count : 64;
        roster->slots = ho_alloc(scope, roster->slot_count * sizeof *roster->slots);
        for (int i = 0; i < roster->labels.count; i++)
            *slot_of(roster, roster->labels.at[i]) = i + 1;
    }

    int *slot = slot_of(roster, label);

    if (!*slot) {
        label.name = ho_format(scope, "%s", label.name);
        HO_PUSH(scope, roster->labels, label);
        *slot = roster->labels.count;
    }
    return *slot - 1;
}
