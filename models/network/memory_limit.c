#include "models/network/memory_limit.h"

#include "models/network/ue.h"
#include "models/phy/radio.h"

#include <stdlib.h>

enum { MEMORY_LIMIT_GB = 32 };

struct change {
    ho_time at;
    int ues;
};

/* At one instant, arrivals come first. */
static int by_time(const void *left, const void *right)
{
    const struct change *a = left, *b = right;

    return a->at != b->at ? (a->at > b->at) - (a->at < b->at) : b->ues - a->ues;
}

static int most_present(struct ho_world *world)
{
    struct ho_scope *scope = &world->sim->scope;
    HO_LIST(struct change) changes = { 0 };
    int present = 0, most = 0;

    HO_EACH (ue, world->ues) {
        HO_PUSH(scope, changes, (struct change){ ho_seconds((*ue)->start_s), 1 });
        HO_PUSH(scope, changes, (struct change){ ho_seconds((*ue)->stop_s), -1 });
    }
    if (changes.count)
        qsort(changes.at, (size_t)changes.count, sizeof *changes.at, by_time);
    HO_EACH (change, changes)
        if (change->at <= world->end && (present += change->ues) > most)
            most = present;
    ho_free(scope, changes.at);
    return most;
}

void ho_check_crowd(struct ho_world *world)
{
    double each_gb = world->ues.count ? (double)ho_view_bytes(world->ues.at[0]) / (1 << 30) : 0;
    int ues = each_gb * world->ues.count > MEMORY_LIMIT_GB ? most_present(world) : 0;

    if (each_gb * ues > MEMORY_LIMIT_GB)
        ho_refuse(world->sim, world->ues.at[world->ues.count - 1],
                  "%d UEs at once, which each track %d cells on %d channels, need %.0f GB; the "
                  "limit is %d GB",
                  ues, world->radio->slot_count, world->radio->group_count, each_gb * ues,
                  MEMORY_LIMIT_GB);
}
