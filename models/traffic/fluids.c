#include "models/traffic/fluids.h"

#include "models/traffic/cell_groups.h"

/* With more flows than this, a fluid's start or stop need not settle all the others. */
enum { MANY_FLOWS = 64 };

/* fmin is a call, because of its rules for NaN. */
static double lesser(double a, double b)
{
    return a < b ? a : b;
}

/* Takes bits from the head of a fluid's queue; those from the warm-up go first, uncounted. */
static double drain(struct ho_flow *flow, double bits)
{
    double old_bits = lesser(bits, flow->uncounted_bits);

    flow->waiting_bits -= bits;
    flow->uncounted_bits -= old_bits;
    return bits - old_bits;
}

static void take_in(struct ho_flow *flow, double bits, bool greedy)
{
    flow->totals.sent += bits;
    if (flow->plane->detoured && flow->plane->unforwarded && !greedy)
        flow->totals.dropped += bits;
    else
        flow->waiting_bits += bits;
}

/* Returns the bits that it used. */
static double serve_fluid(struct ho_flow *flow, ho_time from, double room_bits)
{
    ho_time now = ho_plane_now(flow->plane);
    bool greedy = isinf(flow->offered_mbps);
    double offered_bits = greedy ? room_bits : flow->offered_mbps * (double)(now - from) / 1e3;

    take_in(flow, offered_bits, greedy);

    double bits = lesser(flow->waiting_bits, room_bits);

    flow->totals.delivered += drain(flow, bits);
    if (flow->offered_mbps > 0 || bits > 0)
        ho_flow_note_wait(flow, from, bits > 0 ? from : now);
    if (bits > 0)
        flow->last_delivery = now;
    if (!isinf(flow->fluid.mbps)) {
        double excess_bits =
            flow->waiting_bits -
            lesser(flow->waiting_bits, flow->fluid.mbps * flow->fluid.buffer_ms * 1e3);

        flow->waiting_bits -= excess_bits;
        flow->totals.dropped += excess_bits;
    }
    if (from <= flow->backlog_at)
        flow->totals.backlog = flow->waiting_bits - flow->uncounted_bits;
    return bits;
}

/* Steady fluids come first, in order; full buffers share the rest. */
void ho_fluids_serve(struct ho_user_plane *plane, ho_time from, double mbps)
{
    double room_bits = (double)(ho_plane_now(plane) - from) * mbps / 1e3, waiting_bits = 0;
    int greedy = 0;

    for (struct ho_flow *flow = plane->flows; flow < plane->flows + plane->flow_count; flow++)
        if (isinf(flow->offered_mbps))
            greedy++;
        else if (!flow->bearer)
            room_bits -= serve_fluid(flow, from, room_bits);
    for (struct ho_flow *flow = plane->flows; flow < plane->flows + plane->flow_count; flow++) {
        if (isinf(flow->offered_mbps))
            serve_fluid(flow, from, room_bits / greedy);
        waiting_bits += flow->waiting_bits;
    }
    plane->claim->fluid_bits = (float)waiting_bits;
    if (plane->groups)
        ho_groups_spread_fluids(plane);
}

static void count_offer(struct ho_user_plane *plane, double mbps, int sign)
{
    if (isinf(mbps))
        plane->greedy_count += sign;
    else if (mbps > 0) {
        plane->steady_count += sign;
        plane->steady_mbps = plane->steady_count ? plane->steady_mbps + sign * mbps : 0;
    }
}

static void offer(struct ho_flow *flow, double mbps)
{
    struct ho_user_plane *plane = flow->plane;
    struct ho_claim *claim = plane->claim;
    const struct ho_link *link = claim->link;
    float before_mbps = claim->offered_mbps;
    bool more = mbps > flow->offered_mbps;

    if (mbps == flow->offered_mbps)
        return;
    count_offer(plane, flow->offered_mbps, -1);
    count_offer(plane, flow->offered_mbps = mbps, 1);
    claim->offered_mbps = ho_fluids_offered_mbps(plane);
    if (plane->groups)
        ho_groups_share_again(plane);
    if (more && link->cell) { /* others may hold that airtime */
        float taken_mbps =
            ho_minf(claim->offered_mbps, claim->mbps) - ho_minf(before_mbps, claim->mbps);

        ho_share_after(claim->cell, link->alone_mbps > 0 ? taken_mbps / link->alone_mbps : 0,
                       plane->flow_count > MANY_FLOWS);
    }
}

static void toggle_fluid(struct ho_timer *timer)
{
    struct ho_flow *flow = HO_OWNER(timer, struct ho_flow, timer);
    struct ho_user_plane *plane = flow->plane;
    bool starting = ho_plane_now(plane) < flow->stop;
    double mbps = starting ? flow->fluid.mbps : 0;

    /* The next settlement takes the new rate to have held since the last, so make up for that. */
    if (plane->flow_count > MANY_FLOWS && isfinite(flow->fluid.mbps))
        take_in(flow,
                (flow->offered_mbps - mbps) * (double)(ho_plane_now(plane) - plane->settled) / 1e3,
                false);
    else if (plane->greedy_count <= MANY_FLOWS)
        ho_user_plane_settle(plane);
    offer(flow, mbps);
    if (starting)
        ho_timer_at(ho_plane_queue(plane), timer, flow->stop, HO_PHASE_ARRIVAL);
}

void ho_fluid_open(struct ho_flow *flow, ho_time start)
{
    flow->timer.fire = toggle_fluid;
    flow->plane->fluid_count++;
    ho_timer_at(ho_plane_queue(flow->plane), &flow->timer, start, HO_PHASE_ARRIVAL);
}

void ho_fluids_drop_all(struct ho_user_plane *plane)
{
    for (int i = 0; i < plane->flow_count; i++)
        plane->flows[i].totals.dropped += drain(&plane->flows[i], plane->flows[i].waiting_bits);
    plane->claim->fluid_bits = 0;
}
