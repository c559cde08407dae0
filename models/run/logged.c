/* What the real network did. Each change is ordered ahead, to complete at its logged time. */
#include "models/channel/replay.h"
#include "models/network/network.h"
#include "models/policy/truth.h"

#define PARAMS(X)

struct logged {
    HO_MEMBERS(PARAMS)
    struct ho_network *network;
    struct ho_truth *truth; /* for the procedure's latency alone */
    struct ho_timer opening;
};
HO_PARAMS_OF(struct logged, PARAMS);

struct follower {
    struct ho_timer timer;
    struct ho_rrc *rrc;
    const struct ho_stay *next;
};

static void change(struct ho_timer *timer)
{
    struct follower *follower = HO_OWNER(timer, struct follower, timer);

    ho_handover_order(follower->rrc,
                      follower->rrc->ran->scenario->replay->cells[follower->next++->cell], NULL);
}

static void connect(void *self, struct ho_host *host, int ue, int cell)
{
    const params *p = self;
    const struct ho_replay *replay = host->sim->scenario->replay;
    const struct ho_journey *journey = replay ? ho_journey_of(replay, ue) : NULL;
    struct follower *follower = host->memory(host, ue);

    if (!journey)
        return;
    if (!follower->rrc)
        *follower =
            (struct follower){ { .fire = change }, p->network->ran.ues[ue - 1], journey->changes };
    while (follower->next != journey->changes_end &&
           replay->cells[follower->next->cell]->object.id == cell)
        follower->next++;
    if (follower->next == journey->changes_end)
        return;

    struct ho_latency latency =
        ho_truth_latency(p->truth, cell, replay->cells[follower->next->cell]->object.id);
    ho_time due = follower->next->from - latency.preparation - latency.interruption;

    ho_timer_at(&host->sim->queue, &follower->timer, ho_later(due, host->sim->queue.now),
                HO_PHASE_LAST);
}

/* A modelled failure would put the UE where the log says that it was not. This waits for the run
 * to start, so that its `runs.world` is still that of other policies' runs. */
static void stop_monitoring(struct ho_timer *timer)
{
    HO_OWNER(timer, params, opening)->network->ran.link_failure->enabled = false;
}

static void start(void *self, struct ho_host *host)
{
    params *p = self;

    p->network = ho_network_of(host->sim);
    if (!host->sim->scenario->replay || !host->sim->scenario->replay->has_serving)
        ho_refuse(host->sim, NULL, "policy.logged needs a replay of a log that has serving cells");
    ho_note(host->sim,
            "logged cannot fail; link_failure.enabled=false puts other policies on the same terms");
    p->truth = ho_truth_open(host);
    p->opening.fire = stop_monitoring;
    ho_timer_at(&host->sim->queue, &p->opening, 0, HO_PHASE_ARRIVAL);
}

HO_MODULE(ho_policy_model, policy_logged) = {
    { HO_NAMED("policy", "logged"),
      .doc = "What the real network did in a `replay`: each change of serving cell completes at "
             "its logged time, and no link fails." },
    .ue_size = sizeof(struct follower),
    .start = start,
    .connect = connect,
    .decide = ho_decide_strongest, /* it sets no trigger, so no report comes */
};
