/* The physical layer's view of the link: in sync, out of sync, or too weak to carry a message
 * (TS 38.133, 8.1). A sample holds until the next, so its indications can be worked out at once.
 * They are scheduled only if one of them starts or stops T310. */
#include "models/network/ue.h"

HO_PARAMS_OF(struct ho_link_failure, HO_LINK_FAILURE_PARAMS);

static void make(struct ho_sim *sim, void *self)
{
    params *p = self;

    if (p->qin_db < p->qout_db)
        ho_refuse(sim, p, "link_failure.qin_db (%g) is below qout_db (%g)", p->qin_db, p->qout_db);
    p->qout = pow(10, p->qout_db / 10);
    p->qin = pow(10, p->qin_db / 10);
    for (int fr2 = 0; fr2 < 2; fr2++) { /* in FR2 a UE sweeps 8 receive beams: table 8.1.2.2-2 */
        p->out_window[fr2] = ho_ms(isnan(p->out_window_ms) ? (fr2 ? 1600 : 200) : p->out_window_ms);
        p->in_window[fr2] = ho_ms(isnan(p->in_window_ms) ? (fr2 ? 800 : 100) : p->in_window_ms);
    }
    if (isnan(p->outage_db))
        p->outage_db = p->qout_db;
    if (isnan(p->recent_ms)) /* it counts until T310 expires, so must outlast that */
        p->recent_ms = fmin(p->t310_ms + 1000, HO_MAX_DELAY_MS);
}

void ho_monitor_lay_out(struct ho_ue *ue, struct ho_slab *slab)
{
    const params *p = ue->world->link_failure;
    ho_time window = 0;
    int size = 2;

    HO_EACH (carrier, ue->world->carriers)
        window = ho_later(window,
                          ho_later(p->out_window[(*carrier)->fr2], p->in_window[(*carrier)->fr2]));
    while (size < window / ue->world->sample_interval + 2)
        size *= 2;
    ue->monitor.history_mask = size - 1;
    ue->monitor.history = ho_carve(slab, size, sizeof(float));
}

/* Linear, over the window that ends at `now`, each sample holding until the next. NaN until the UE
 * has been on its cell for a whole window. */
static double mean_sinr(const struct ho_ue *ue, ho_time now, const ho_time windows[2])
{
    const struct ho_monitor *monitor = &ue->monitor;
    ho_time window = windows[ue->link.cell->carrier->fr2], step = ue->world->sample_interval;

    if (window == 0)
        return ue->link.sinr;
    if (now - window < monitor->watch_from)
        return NAN;

    int64_t first = (now - window) / step, last = ue->world->samples_taken - 1;
    const float *history = monitor->history;
    int mask = monitor->history_mask;
    float whole[2] = { 0 }; /* two sums, which do not wait for each other */

    if (first >= last)
        return history[last & mask];
    for (int64_t n = first + 1; n < last; n += 2) {
        whole[0] += history[n & mask];
        whole[1] += n + 1 < last ? history[(n + 1) & mask] : 0;
    }
    return (history[first & mask] * (double)((first + 1) * step - (now - window)) +
            (whole[0] + whole[1]) * (double)step +
            history[last & mask] * (double)(now - last * step)) /
           (double)window;
}

/* Counts the indication of that time. Returns whether it starts or stops T310. */
static bool count(const struct ho_ue *ue, ho_time t, struct ho_sync_counts *counts)
{
    const params *p = ue->world->link_failure;
    bool running =
        ue->monitor.state == HO_OUT_OF_SYNC; /* each mean is taken only if it can matter */
    bool good = (running || counts->out) && mean_sinr(ue, t, p->in_window) > p->qin;
    bool out = (!running || good || counts->in) && mean_sinr(ue, t, p->out_window) < p->qout;
    bool in = good && !out;

    /* Between the thresholds nothing is indicated, so neither run is broken. */
    counts->out = in ? 0 : counts->out + out;
    counts->in = out ? 0 : counts->in + in;
    return running ? in && counts->in >= p->n311 : out && counts->out >= p->n310;
}

static ho_time first_indication(const struct ho_world *world)
{
    ho_time step = ho_ms(world->link_failure->indication_ms);

    return ho_now(world) + (step - ho_now(world) % step) % step;
}

static ho_time next_sample(const struct ho_world *world)
{
    return world->samples_taken * world->sample_interval;
}

static void await(struct ho_ue *ue, ho_time t)
{
    if (t < next_sample(ue->world))
        ho_timer_at(ho_ue_queue(ue), &ue->monitor.indication, t, HO_PHASE_TIMER);
}

static void indicate(struct ho_timer *timer)
{
    struct ho_ue *ue = HO_OWNER(timer, struct ho_ue, monitor.indication);

    await(ue, ho_now(ue->world) + ho_ms(ue->world->link_failure->indication_ms));
    if (count(ue, ho_now(ue->world), &ue->monitor.counts))
        ho_monitor_step(ue, ue->monitor.state == HO_OUT_OF_SYNC ? HO_LINK_N311 : HO_LINK_N310);
}

/* Whether any indication can matter before the next sample. */
static bool record(struct ho_ue *ue)
{
    struct ho_monitor *monitor = &ue->monitor;
    const struct ho_world *world = ue->world;
    const params *p = world->link_failure;
    int lane = ho_current_lane(world);

    monitor->history[(world->samples_taken - 1) & monitor->history_mask] =
        ue->link.block->sinr[lane];
    if (ue->link.block->sinr_db[lane] < p->qout_db && p->enabled)
        monitor->wary_until = next_sample(world) + p->out_window[ue->link.cell->carrier->fr2];
    return monitor->state == HO_OUT_OF_SYNC || monitor->counts.out ||
           ho_now(world) < monitor->wary_until;
}

bool ho_monitor_foresee(struct ho_ue *ue)
{
    const params *p = ue->world->link_failure;

    if (!ue->link.cell)
        return !ho_monitor_scan(ue);
    if (!record(ue))
        return true;
    if (p->in_window_ms == 0 || p->out_window_ms == 0) /* a cell that goes off would show at once */
        return false;

    struct ho_sync_counts counts = ue->monitor.counts;

    for (ho_time t = first_indication(ue->world); t < next_sample(ue->world);
         t += ho_ms(p->indication_ms))
        if (count(ue, t, &counts))
            return false;
    ue->monitor.counts = counts;
    return true;
}

void ho_monitor_sample(struct ho_ue *ue)
{
    if (!ue->link.cell)
        ho_monitor_search(ue);
    else if (!ho_monitor_foresee(ue))
        await(ue, first_indication(ue->world));
}

void ho_sync_restart(struct ho_ue *ue)
{
    struct ho_monitor *monitor = &ue->monitor;

    monitor->watch_from = ho_now(ue->world);
    monitor->counts = (struct ho_sync_counts){ 0 };
    monitor->indication.fire = indicate;
    ho_monitor_sample(ue);
}

bool ho_monitor_reaches_source(const struct ho_ue *ue)
{
    const params *p = ue->world->link_failure;

    return !p->enabled || !p->lose_signalling || ue->link.sinr_db >= p->qout_db;
}

bool ho_monitor_reaches_target(struct ho_ue *ue, const struct ho_cell *target)
{
    const params *p = ue->world->link_failure;

    if (!p->enabled || target->off)
        return !target->off;
    return (p->lose_signalling ? ho_link_sinr_db : ho_link_snr_db)(ue, target) >= p->qout_db;
}

HO_MODULE(ho_module, link_failure_module) = {
    HO_NAMED("link_failure", NULL),
    .doc = "Radio link monitoring and recovery. The thresholds and T310 are TR 36.839's.",
    .role = HO_SECTION,
    .make = make,
};
