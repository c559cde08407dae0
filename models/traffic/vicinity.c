/* The UE's running totals are kept for as many samples as a vicinity reaches back. A stretch of
 * time then counts as the difference between two of them. */
#include "models/traffic/vicinity.h"

struct tally {
    double ns, mbps_ns, delivered_bits, dropped_bits;
};

struct ho_vicinity {
    int64_t latest;      /* the sample of the newest tally */
    int64_t from, until; /* the samples between which time is still to be counted */
    int64_t mask;
    struct tally sum, tallies[];
};

static ho_time reach(const struct ho_scenario *scenario)
{
    return ho_ms(scenario->simulation->vicinity_ms);
}

static int tally_count(const struct ho_scenario *scenario)
{
    int count = 2;

    while (count < reach(scenario) / scenario->sample_interval + 3)
        count *= 2;
    return count;
}

void ho_vicinity_lay_out(struct ho_user_plane *plane, struct ho_slab *slab)
{
    if (!isnan(plane->core->scenario->simulation->vicinity_ms))
        plane->vicinity = ho_carve(slab, 1,
                                   sizeof *plane->vicinity +
                                       tally_count(plane->core->scenario) * sizeof(struct tally));
}

static struct tally tally_of(const struct ho_user_plane *plane)
{
    struct tally tally = { .ns = (double)ho_plane_now(plane), .mbps_ns = plane->totals.mbps_ns };

    for (int i = 0; i < plane->flow_count; i++) {
        const struct ho_flow *flow = &plane->flows[i];
        tally.delivered_bits += flow->bearer ? flow->totals.delivered_bits : flow->totals.delivered;
        tally.dropped_bits += flow->bearer ? flow->totals.dropped_bits : flow->totals.dropped;
    }
    return tally;
}

void ho_vicinity_restart(struct ho_user_plane *plane)
{
    struct ho_vicinity *v = plane->vicinity;

    if (!v)
        return;
    v->latest = plane->core->scenario->samples_taken - 1;
    v->mask = tally_count(plane->core->scenario) - 1;
    v->sum = (struct tally){ 0 };
    for (int i = 0; i <= v->mask; i++)
        v->tallies[i] = tally_of(plane);
}

static void catch_up(struct ho_vicinity *v)
{
    int64_t end = ho_earlier(v->latest, v->until);

    if (end <= v->from)
        return;

    const struct tally *first = &v->tallies[v->from & v->mask], *last = &v->tallies[end & v->mask];

    v->sum.ns += last->ns - first->ns;
    v->sum.mbps_ns += last->mbps_ns - first->mbps_ns;
    v->sum.delivered_bits += last->delivered_bits - first->delivered_bits;
    v->sum.dropped_bits += last->dropped_bits - first->dropped_bits;
    v->from = end;
}

void ho_vicinity_sample(struct ho_user_plane *plane)
{
    struct ho_vicinity *v = plane->vicinity;

    if (!v)
        return;
    v->tallies[++v->latest & v->mask] = tally_of(plane);
    catch_up(v);
}

void ho_vicinity_mark(struct ho_user_plane *plane)
{
    struct ho_vicinity *v = plane->vicinity;

    if (!v)
        return;

    ho_time step = plane->core->scenario->sample_interval, now = ho_plane_now(plane) + step / 2;
    int64_t from = (now - reach(plane->core->scenario)) / step;

    if (from > v->until)
        v->from = from;
    v->until = (now + reach(plane->core->scenario)) / step;
    catch_up(v);
}

void ho_vicinity_publish(struct ho_user_plane *plane)
{
    const struct ho_vicinity *v = plane->vicinity;

    if (!v)
        return;
    ho_vicinity_sample(plane); /* what there has been of the last */
    ho_publish(ho_outlet(&plane->core->scenario->sim->bus, &ho_vicinity_topic),
               &(struct ho_vicinity_record){ .ue = plane->ue->object.id,
                                             .span_ms = v->sum.ns / 1e6,
                                             .mean_rate_mbps = v->sum.mbps_ns / v->sum.ns,
                                             .delivered_bits = v->sum.delivered_bits,
                                             .dropped_bits = v->sum.dropped_bits });
}
