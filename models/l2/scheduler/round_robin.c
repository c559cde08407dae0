#include "models/l2/scheduler/scheduler.h"

#define PARAMS(X)
HO_PARAMS(PARAMS);

static void rank(const void *self, const struct ho_slot *slot, struct ho_request *requests,
                 int count)
{
    for (struct ho_request *request = requests; request < requests + count; request++)
        request->metric = -(double)request->served;
}

HO_MODULE(ho_scheduler_model, scheduler_round_robin) = {
    { HO_NAMED("scheduler", "round_robin"),
      .doc = "Serves the UE that has waited longest for a slot." },
    .rank = rank,
};
