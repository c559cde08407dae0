#include "models/l2/scheduler/scheduler.h"

#define PARAMS(X)
HO_PARAMS(PARAMS);

static void rank(const void *self, const struct ho_slot *slot, struct ho_request *requests,
                 int count)
{
    for (struct ho_request *request = requests; request < requests + count; request++)
        request->metric = request->rate_mbps / (request->average_mbps + 1e-6F);
}

HO_MODULE(ho_scheduler_model, scheduler_proportional_fair) = {
    { HO_NAMED("scheduler", "proportional_fair"),
      .doc = "Serves the UE whose rate is greatest, relative to what it got lately." },
    .rank = rank,
};
