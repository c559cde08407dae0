/* Works out each UE's best handovers from the true channel, and then makes them. */
#include "models/network/topics.h"
#include "policies/rate/optimum.h"

#include <string.h>

/* clang-format off */
#define PARAMS(X) \
    X(NUMBER, price_mbit, 20, 0, 1e9, "The data that a handover must gain; sweep it for the frontier") \
    X(NUMBER, no_data_mbit_per_s, 500, 0, 1e9, "The price of each second in which no data can pass, interruptions included") \
    X(NUMBER, ping_pong_mbit, 40, 0, 1e9, "What a return within `simulation.ping_pong_ms` costs more")
/* clang-format on */

/* A UE's whole stay is planned at its arrival, in one step that cannot be interrupted. */
enum { MOST_SAMPLES = 10000000 };

/* A new plan joins the old one at its first handover this far ahead, so that it costs little. */
#define REJOIN_MS 5000

/* After a handover that left the UE where it was, such as one that a full cell rejected. */
#define RETRY_MS 200

struct hindsight {
    HO_MEMBERS(PARAMS)
    struct ho_host *host;
    struct ho_truth *truth;
    bool upset;                     /* some UE did not get what was planned */
    double forgone_mbit, present_s; /* of all UEs */
};
HO_PARAMS_OF(struct hindsight, PARAMS);

struct follower {
    struct ho_timer timer;
    params *policy; /* NULL until it has a schedule */
    int ue, cell;
    int target; /* of the handover that is under way, or 0 */
    struct ho_schedule schedule;

    /* Of its first plan, and what the plan with `price_mbit` alone has more. */
    double planned_mbit, more_mbit;
    int more_changes;
};

static const struct ho_move *next_move(const struct follower *follower)
{
    const struct ho_schedule *schedule = &follower->schedule;

    return schedule->moves.count ? &schedule->moves.at[schedule->moves.count - 1] : NULL;
}

/* Where the plan has a failure, the UE waits for it, and the next plan comes with the next cell. */
static void move(struct ho_timer *timer)
{
    struct follower *follower = HO_OWNER(timer, struct follower, timer);
    const struct ho_move *next = next_move(follower);

    if (next->source != follower->cell)
        return;
    follower->target = next->target;
    follower->schedule.moves.count--;
    ho_truth_order(follower->policy->truth, follower->ue, follower->target);
}

static void await_move(struct follower *follower)
{
    const struct ho_move *next = next_move(follower);

    ho_timer_stop(&follower->timer);
    follower->timer.fire = move;
    if (next)
        ho_timer_at(&follower->policy->host->sim->queue, &follower->timer, next->decided,
                    HO_PHASE_LAST);
}

static struct ho_problem problem_of(const struct follower *follower, int previous)
{
    const params *p = follower->policy;

    return (struct ho_problem){ p->price_mbit,
                                p->no_data_mbit_per_s,
                                p->ping_pong_mbit,
                                p->truth->link_failure->enabled,
                                follower->ue,
                                follower->cell,
                                previous,
                                ho_truth_departure(p->truth, follower->ue),
                                0 };
}

static void plan_again(struct follower *follower, int previous)
{
    params *p = follower->policy;
    struct ho_sim *sim = p->host->sim;
    struct ho_schedule *schedule = &follower->schedule;
    struct ho_problem whole = problem_of(follower, previous), part = whole;

    while (next_move(follower) && next_move(follower)->decided < sim->queue.now + ho_ms(REJOIN_MS))
        schedule->moves.count--;
    if (next_move(follower)) {
        part.end = next_move(follower)->decided;
        part.last_cell = next_move(follower)->source;
    }

    struct ho_schedule fresh = ho_optimum(p->host, p->truth, &part, NULL);

    if (fresh.mbit == -INFINITY) {
        schedule->moves.count = 0;
        fresh = ho_optimum(p->host, p->truth, &whole, NULL);
    }
    HO_EACH (own, fresh.moves)
        HO_PUSH(&sim->scope, schedule->moves, *own);
    ho_free(&sim->scope, fresh.moves.at);
}

static void plan_first(struct follower *follower)
{
    params *p = follower->policy;
    struct ho_problem problem = problem_of(follower, 0);
    struct ho_schedule plain;

    follower->schedule = ho_optimum(p->host, p->truth, &problem, &plain);
    follower->planned_mbit = follower->schedule.mbit;
    follower->more_mbit = plain.mbit - follower->schedule.mbit;
    follower->more_changes = plain.changes - follower->schedule.changes;
}

static void connect(void *self, struct ho_host *host, int ue, int cell)
{
    struct follower *follower = host->memory(host, ue);
    int previous = follower->target == cell ? follower->cell : 0;
    const struct ho_move *next = next_move(follower);

    follower->cell = cell;
    follower->target = 0;
    if (!follower->policy) {
        *follower = (struct follower){ .policy = self, .ue = ue, .cell = cell };
        plan_first(follower);
    } else if (!previous || (next && next->decided < host->sim->queue.now))
        plan_again(follower, previous);
    await_move(follower);
}

static void retry(struct ho_timer *timer)
{
    struct follower *follower = HO_OWNER(timer, struct follower, timer);
    const params *p = follower->policy;

    if (p->host->sim->queue.now >= ho_truth_departure(p->truth, follower->ue))
        return;
    plan_again(follower, 0);
    await_move(follower);
}

static void outcome(void *self, struct ho_host *host, const struct ho_handover_record *handover)
{
    struct follower *follower = host->memory(host, handover->ue);

    if (!follower->target || !strcmp(handover->outcome, "success"))
        return;
    follower->target = 0;
    follower->timer.fire = retry;
    ho_timer_in(&host->sim->queue, &follower->timer, ho_ms(RETRY_MS));
}

/* Sharing, failures, random delays and a warm-up all show as a difference from the plan.
 * What the UE has forgone is taken to shrink as its data did. */
static void check_totals(void *self, const void *record)
{
    params *p = self;
    const struct ho_ue_record *totals = record;
    const struct follower *follower = p->host->memory(p->host, totals->ue);
    double mbit = totals->mean_rate_mbps * totals->present_ms / 1000;
    ho_time stay =
        ho_truth_departure(p->truth, totals->ue) - ho_truth_arrival(p->truth, totals->ue);

    if (!(totals->present_ms > 0))
        return;

    double share = follower->planned_mbit > 0 ? mbit / follower->planned_mbit : 1;

    p->upset |= fabs(mbit - follower->planned_mbit) > 1e-4 * follower->planned_mbit;
    p->present_s += totals->present_ms / 1000;
    p->forgone_mbit += fmax(share * follower->more_mbit - p->price_mbit * follower->more_changes *
                                                              totals->present_ms / ho_to_ms(stay),
                            0);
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
    ho_metric(host->sim, 0, "hindsight_forgone_mbps",
              p->present_s > 0 ? p->forgone_mbit / p->present_s : 0);
    ho_note(
        host->sim,
        exact
            ? "hindsight is a bound, not a policy: it reads the future"
            : "hindsight reads the future, and here it is only an estimate of the bound: its plan "
              "leaves out shared cells, changing interference, delays that vary, a warm-up, "
              "secondary cells and prepared candidates");
}

HO_MODULE(ho_policy_model, policy_hindsight) = {
    { HO_NAMED("policy", "hindsight"),
      .doc = "A bound, which no network can run: the handovers that give the most data over the "
             "true channel, less prices for each, for time without data and for ping-pongs. It is "
             "exact with fixed interference and delays and unshared cells, and else an estimate." },
    .is_bound = true,
    .ue_size = sizeof(struct follower),
    .start = start,
    .connect = connect,
    .decide = decide,
    .outcome = outcome,
    .finish = finish,
};
