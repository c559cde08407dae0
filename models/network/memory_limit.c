#include "models/network/memory_limit.h"

#include "models/network/ue.h"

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

static int most_present(const struct ho_scenario *scenario)
{
    struct ho_scope *scope = &scenario->sim->scope;
    HO_LIST(struct change) changes = { 0 };
    int present = 0, most = 0;

    HO_EACH (ue, scenario->ues) {
        HO_PUSH(scope, changes, (struct change){ ho_seconds((*ue)->start_s), 1 });
        HO_PUSH(scope, changes, (struct change){ ho_seconds((*ue)->stop_s), -1 });
    }
    if (changes.count)
        qsort(changes.at, (size_t)changes.count, sizeof *changes.at, by_time);
    HO_EACH (change, changes)
        if (change->at <= scenario->end && (present += change->ues) > most)
            most = present;
    ho_free(scope, changes.at);
    return most;
}

void ho_check_memory(struct ho_network *network)
{
    const struct ho_scenario *scenario = &network->scenario;
    double each_gb = scenario->ues.count ? (double)ho_ue_bytes(network->stacks) / (1 << 30) : 0;
    int ues = each_gb * scenario->ues.count > MEMORY_LIMIT_GB ? most_present(scenario) : 0;

    if (each_gb * ues > MEMORY_LIMIT_GB)
        ho_refuse(scenario->sim, scenario->ues.at[scenario->ues.count - 1],
                  "%d UEs at once, which each track %d cells on %d channels, need %.0f GB; the "
                  "limit is %d GB",
                  ues, network->radio.tracked_count, network->radio.channel_count, each_gb * ues,
                  MEMORY_LIMIT_GB);
}
