/* What the real network did. Each change is ordered ahead, to complete at its logged time. */
#include "models/channel/replay.h"
#include "models/network/network.h"
#include "models/policy/truth.h"
#include "models/rrc/secondary_change.h"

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
    ho_time handover_due;
    struct ho_timer scg_timer;
    const struct ho_journey *journey;
    const struct ho_stay *pscell; /* the first that is not known to be carried out */
};

/* From the decision until the PSCell is `target`, which may be NULL. */
static ho_time scg_latency(struct ho_rrc *rrc, struct ho_cell *target)
{
    struct ho_change change = { .rrc = rrc,
                                .source = ho_pscell(rrc),
                                .target = target,
                                .variant = target ? HO_PSCELL_CHANGE : HO_SCG_RELEASE };
    ho_time latency = 0;

    for (int phase = 0; phase < (target ? 2 : 1); phase++) {
        (phase ? ho_change_plan_execution : ho_change_plan_preparation)(&change);
        for (int i = 0; i < HO_PHASE_MESSAGES; i++)
            latency += change.delays[i];
    }
    return latency;
}

/* A handover would cancel a change of the SCG, so that waits for one which would overlap it. */
static void follow_scg(struct ho_timer *timer)
{
    struct follower *f = HO_OWNER(timer, struct follower, scg_timer);
    struct ho_rrc *rrc = f->rrc;
    const struct ho_replay *replay = rrc->ran->scenario->replay;
    ho_time now = ho_rrc_now(rrc), again = now + ho_ms(1);

    if (!rrc->present)
        return;
    if (rrc->secondaries->in_service && !ho_pscell_change(rrc) && !ho_handover_under_way(rrc)) {
        while (f->pscell != f->journey->pscells_end &&
               ho_logged_cell(replay, f->pscell) == ho_pscell(rrc))
            f->pscell++;
        if (f->pscell == f->journey->pscells_end)
            return;

        struct ho_cell *target = ho_logged_cell(replay, f->pscell);
        ho_time latency = scg_latency(rrc, target), due = f->pscell->from - latency;
        struct ho_motive motive = { .event = "script" };

        if (due > now)
            again = due;
        else if (!ho_timer_running(&f->timer) || f->handover_due > now + latency) {
            if (target)
                ho_secondary_add(rrc, target, motive);
            else
                ho_secondary_release(rrc, ho_pscell(rrc), motive);
        }
    }
    ho_timer_at(ho_rrc_queue(rrc), timer, again, HO_PHASE_LAST);
}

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
        *follower = (struct follower){ { .fire = change }, p->network->ran.ues[ue - 1],
                                       journey->changes,   .scg_timer.fire = follow_scg,
                                       .journey = journey, .pscell = journey->pscells };
    if (replay->log->non_standalone && follower->rrc->secondaries) {
        follower->rrc->secondaries->own_scg = true;
        ho_rules_review(follower->rrc);
        /* Settings may have had the handover release a PSCell that the log keeps. */
        if (follower->pscell != journey->pscells && !ho_pscell(follower->rrc) &&
            !ho_pscell_change(follower->rrc) &&
            (follower->pscell == journey->pscells_end ||
             follower->pscell->from > host->sim->queue.now))
            follower->pscell--;
        ho_timer_at(&host->sim->queue, &follower->scg_timer, host->sim->queue.now, HO_PHASE_LAST);
    }
    while (follower->next != journey->changes_end &&
           replay->cells[follower->next->cell]->object.id == cell)
        follower->next++;
    if (follower->next == journey->changes_end)
        return;

    struct ho_latency latency =
        ho_truth_latency(p->truth, cell, replay->cells[follower->next->cell]->object.id);
    ho_time due = follower->next->from - latency.preparation - latency.interruption;

    follower->handover_due = ho_later(due, host->sim->queue.now);
    ho_timer_at(&host->sim->queue, &follower->timer, follower->handover_due, HO_PHASE_LAST);
}

/* A modelled failure would put the UE where the log says that it was not. This waits for
 * the run to start, so that its `runs.world` is still that of other policies' runs. */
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
      .doc = "What the real network did in a `replay`: each change of PCell or PSCell completes at "
             "its logged time, and no link fails." },
    .ue_size = sizeof(struct follower),
    .start = start,
    .connect = connect,
    .decide = ho_decide_strongest, /* it sets no trigger, so no report comes */
};
