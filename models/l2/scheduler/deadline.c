#include "models/l2/scheduler/scheduler.h"

#define PARAMS(X)
HO_PARAMS(PARAMS);

static void rank(const void *self, const struct ho_slot *slot, struct ho_request *requests,
                 int count)
{
    for (struct ho_request *request = requests; request < requests + count; request++)
        request->metric = -(double)request->deadline;
}

HO_MODULE(ho_scheduler_model, scheduler_deadline) = {
    { HO_NAMED("scheduler", "deadline"),
      .doc = "Serves the packet whose `budget_ms` runs out first; with equal budgets, first come "
             "first served." },
    .rank = rank,
};
