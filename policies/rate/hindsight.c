/* Works out each UE's best handovers from the true channel, and then makes them. */
#include "models/network/topics.h"
#include "policies/rate/optimum.h"

#define PARAMS(X)                     \
    X(NUMBER, price_mbit, 20, 0, 1e9, \
      "The data that a handover must gain; sweep it for the frontier")

/* A UE's whole stay is planned at its arrival, in one step that cannot be interrupted. */
enum { MOST_SAMPLES = 10000000 };

struct hindsight {
    HO_MEMBERS(PARAMS)
    struct ho_host *host;
    struct ho_truth *truth;
    bool upset; /* some UE did not get what was planned */
};
HO_PARAMS_OF(struct hindsight, PARAMS);

struct follower {
    struct ho_timer timer;
    params *policy; /* NULL until it has a schedule */
    int ue;
    struct ho_schedule schedule;
};

static void await_move(struct follower *follower)
{
    const struct ho_schedule *schedule = &follower->schedule;

    if (schedule->moves.count)
        ho_timer_at(&follower->policy->host->sim->queue, &follower->timer,
                    schedule->moves.at[schedule->moves.count - 1].decided, HO_PHASE_LAST);
}

static void move(struct ho_timer *timer)
{
    struct follower *follower = HO_OWNER(timer, struct follower, timer);
    struct ho_schedule *schedule = &follower->schedule;

    ho_truth_order(follower->policy->truth, follower->ue,
                   schedule->moves.at[--schedule->moves.count].target);
    await_move(follower);
}

static void connect(void *self, struct ho_host *host, int ue, int cell)
{
    params *p = self;
    struct follower *follower = host->memory(host, ue);

    if (follower->policy)
        return;
    *follower = (struct follower){
        { .fire = move }, p, ue, ho_optimum(host, p->truth, ue, cell, p->price_mbit)
    };
    await_move(follower);
}

/* Sharing, failures, random delays and a warm-up all show as a difference from the plan. */
static void check_totals(void *self, const void *record)
{
    params *p = self;
    const struct ho_ue_record *totals = record;
    const struct follower *follower = p->host->memory(p->host, totals->ue);
    double mbit = totals->mean_rate_mbps * totals->present_ms / 1000;

    p->upset |= fabs(mbit - follower->schedule.mbit) > 1e-4 * follower->schedule.mbit;
}

static void start(void *self, struct ho_host *host)
{
    params *p = self;

    p->host = host;
    p->truth = ho_truth_open(host);
    for (int ue = 1; ue <= host->ue_count; ue++) {
        ho_time stay = ho_truth_departure(p->truth, ue) - ho_truth_arrival(p->truth, ue);

        if (stay / p->truth->sample_interval > MOST_SAMPLES)
            ho_refuse(host->sim, p,
                      "policy.hindsight would plan %g s for UE %d, which is more than the limit of "
                      "%d samples; shorten the run, or raise measurement.sample_ms",
                      ho_to_seconds(stay), ue, MOST_SAMPLES);
    }
    ho_subscribe(&host->sim->bus, &ho_ue_topic, check_totals, p);
}

static int decide(void *self, struct ho_host *host, const struct ho_report *report)
{
    return HO_STAY;
}

static void finish(void *self, struct ho_host *host)
{
    const params *p = self;
    bool exact = !p->upset && ho_truth_is_whole(p->truth);

    ho_metric(host->sim, 0, "hindsight_exact", exact);
    ho_note(
        host->sim,
        exact
            ? "hindsight is a bound, not a policy: it reads the future"
            : "hindsight reads the future, and here it is only an estimate of the bound: its plan "
              "leaves out shared cells, changing interference, failures, a warm-up, secondary "
              "cells "
              "and prepared candidates");
}

HO_MODULE(ho_policy_model, policy_hindsight) = {
    { HO_NAMED("policy", "hindsight"),
      .doc = "A bound, which no network can run: the handovers that give the most data, less a "
             "price for each, "
             "over the true channel. It is exact with fixed interference and unshared cells, and "
             "else an estimate." },
    .is_bound = true,
    .ue_size = sizeof(struct follower),
    .start = start,
    .connect = connect,
    .decide = decide,
    .finish = finish,
};
