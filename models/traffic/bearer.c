#include "models/traffic/bearer.h"

#include "core/module/plugin.h"
#include "models/config/finite.h"
#include "models/traffic/user_plane.h"

#include <fenv.h>

/* With more flows than this, a fluid's start or stop need not settle all the others. */
enum { MANY_FLOWS = 64 };

HO_PARAMS_OF(struct ho_downlink, HO_DOWNLINK_PARAMS);

static void make(struct ho_sim *sim, void *self)
{
    params *p = self;

    p->core = ho_ms(p->core_ms);
    p->processing = ho_ms(p->processing_ms);
    p->discard = ho_ms(p->discard_ms);
}

static struct ho_packet *packet_at(const struct ho_bearer *bearer, int position)
{
    return &bearer->ring[(bearer->head + position) & (bearer->room - 1)];
}

static void grow(struct ho_scope *scope, struct ho_bearer *bearer)
{
    int room = bearer->room ? 2 * bearer->room : 4;
    struct ho_packet *ring = ho_alloc(scope, room * sizeof *ring);

    for (int i = 0; i < bearer->count; i++)
        ring[i] = *packet_at(bearer, i);
    ho_free(scope, bearer->ring);
    bearer->ring = ring;
    bearer->room = room;
    bearer->head = 0;
}

static struct ho_packet pop(struct ho_bearer *bearer)
{
    struct ho_packet packet = *packet_at(bearer, 0);

    bearer->head = (bearer->head + 1) & (bearer->room - 1);
    bearer->count--;
    bearer->queued_bits -= 8.0 * packet.flow->bytes;
    bearer->head_sent_bits = 0;
    return packet;
}

static void drop_head(struct ho_bearer *bearer, const char *fate)
{
    struct ho_packet packet = pop(bearer);

    ho_flow_drop(&packet, fate);
}

static ho_time expiry(const params *p, const struct ho_packet *packet)
{
    return packet->sent + p->core + p->discard;
}

/* Refreshes what the rest of the simulator reads without calling in. */
static void take_stock(struct ho_user_plane *plane)
{
    struct ho_bearer *bearer = &plane->bearer;
    const params *p = plane->core->downlink;
    const struct ho_packet *head = bearer->count ? packet_at(bearer, 0) : NULL;
    double bits = 0;

    bearer->busy_from = head ? ho_earlier(head->ready, expiry(p, head)) : HO_NEVER;
    if (head && head->ready < ho_plane_now(plane))
        bits = fmax(bearer->queued_bits - bearer->head_sent_bits -
                        plane->claim->offered_mbps * (double)(p->core + p->processing) / 1e3,
                    0);
    for (int i = 0; bearer->fluid_count && i < bearer->flow_count; i++) {
        bits += bearer->flows[i].waiting_bits;
        bearer->busy_from = 0;
    }
    plane->claim->backlog_bits = (float)bits;
}

/* Returns the airtime that it used. */
static ho_time serve_packets(struct ho_user_plane *plane, ho_time t, double bits_per_ns)
{
    struct ho_bearer *bearer = &plane->bearer;
    ho_time now = ho_plane_now(plane), used = 0;

    while (bearer->count) {
        const struct ho_packet *head = packet_at(bearer, 0);
        ho_time start = bits_per_ns > 0 ? ho_later(t, head->ready) : HO_NEVER;
        ho_time expires = expiry(plane->core->downlink, head);

        if (expires <= now && expires < start &&
            (bearer->head_sent_bits == 0 || start == HO_NEVER)) {
            drop_head(bearer, "discard");
            continue;
        }
        if (start >= now)
            break;

        double needed_ns = (8.0 * head->flow->bytes - bearer->head_sent_bits) / bits_per_ns;

        if (needed_ns >= (double)(now - start) + 0.5) {
            bearer->head_sent_bits += (double)(now - start) * bits_per_ns;
            return used + now - start;
        }

        struct ho_packet packet = pop(bearer);

        t = start + (ho_time)(needed_ns + 0.5);
        used += t - start;
        ho_flow_deliver(&packet, t);
        if (isnan(bearer->transfer.first_packet_ms))
            bearer->transfer.first_packet_ms = ho_to_ms(t);
    }
    return used;
}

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
    if (flow->plane->bearer.detoured && flow->plane->bearer.lost_as && !greedy)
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
    return bits;
}

/* Steady fluids come first, in order; full buffers share the rest. */
static void serve_fluids(struct ho_bearer *bearer, ho_time from, double room_bits)
{
    int greedy = 0;

    for (struct ho_flow *flow = bearer->flows; flow < bearer->flows + bearer->flow_count; flow++)
        if (isinf(flow->offered_mbps))
            greedy++;
        else if (flow->model->fluid)
            room_bits -= serve_fluid(flow, from, room_bits);
    for (struct ho_flow *flow = bearer->flows; flow < bearer->flows + bearer->flow_count; flow++)
        if (isinf(flow->offered_mbps))
            serve_fluid(flow, from, room_bits / greedy);
}

void ho_bearer_serve(struct ho_user_plane *plane, ho_time from, double mbps)
{
    ho_time used = serve_packets(plane, from, mbps / 1e3);

    if (plane->bearer.fluid_count)
        serve_fluids(&plane->bearer, from, (double)(ho_plane_now(plane) - from - used) * mbps / 1e3);
    take_stock(plane);
}

static ho_time next_slot(const struct ho_user_plane *plane, ho_time t)
{
    if (!plane->core->downlink->slot_alignment || !plane->bearer.cell)
        return t;

    ho_time slot = plane->bearer.cell->carrier->slot;

    return (t + slot - 1) / slot * slot;
}

static void count_offer(struct ho_bearer *bearer, double mbps, int sign)
{
    if (isinf(mbps))
        bearer->greedy_count += sign;
    else if (mbps > 0) {
        bearer->steady_count += sign;
        bearer->steady_mbps = bearer->steady_count ? bearer->steady_mbps + sign * mbps : 0;
    }
}

static void offer(struct ho_flow *flow, double mbps)
{
    struct ho_bearer *bearer = &flow->plane->bearer;
    struct ho_claim *claim = flow->plane->claim;
    const struct ho_link *link = claim->link;
    float before_mbps = claim->offered_mbps;
    bool more = mbps > flow->offered_mbps;

    if (mbps == flow->offered_mbps)
        return;
    count_offer(bearer, flow->offered_mbps, -1);
    count_offer(bearer, flow->offered_mbps = mbps, 1);
    claim->offered_mbps = bearer->greedy_count ? INFINITY : (float)bearer->steady_mbps;
    if (more && link->cell) { /* others may hold that airtime */
        float taken_mbps =
            ho_minf(claim->offered_mbps, claim->mbps) - ho_minf(before_mbps, claim->mbps);

        ho_share_after(claim->cell, link->alone_mbps > 0 ? taken_mbps / link->alone_mbps : 0,
                       bearer->flow_count > MANY_FLOWS);
    }
}

static void check_number(const struct ho_flow *flow, const char *what, double value)
{
    if (isnan(value))
        ho_refuse_value(flow->plane->core->scenario, flow->traffic, what, flow->plane->ue->object.id, ho_plane_now(flow->plane));
}

static void await_packet(struct ho_flow *flow)
{
    bool plugged_in = ho_has_plugins(flow->plane->core->scenario) &&
                      ho_is_plugged_in(flow->plane->core->scenario->sim->registry, &flow->model->module);

    /* A time is an integer, in which NaN looks like "never". Only the processor's flag tells. */
    if (plugged_in)
        feclearexcept(FE_INVALID);
    flow->model->next(flow->traffic, &flow->source);
    check_number(flow, "a rate", flow->source.mbps);
    check_number(flow, "a time", plugged_in && fetestexcept(FE_INVALID) ? NAN : 0);
    if (flow->source.at < flow->stop)
        ho_timer_at(&flow->plane->core->scenario->sim->queue, &flow->timer, flow->source.at, HO_PHASE_TIMER);
    if (flow->source.count)
        offer(flow, flow->source.at < flow->stop ? flow->source.mbps : 0);
}

static void send_packet(struct ho_timer *timer)
{
    struct ho_flow *flow = HO_OWNER(timer, struct ho_flow, timer);
    struct ho_user_plane *plane = flow->plane;
    struct ho_bearer *bearer = &plane->bearer;
    const params *p = plane->core->downlink;
    ho_time now = ho_plane_now(plane), detour = bearer->detoured ? bearer->detour : 0;
    ho_time ready = next_slot(plane, now + p->core + detour + p->processing);
    int64_t seq = ++flow->source.count;
    const char *fate = bearer->detoured ? bearer->lost_as : NULL;

    flow->totals.sent += now >= plane->core->scenario->warmup;
    if (bearer->count == p->queue_packets || (bearer->count == bearer->room && bearer->count))
        ho_user_plane_settle(plane); /* some may have left by now */
    if (fate || bearer->count == p->queue_packets)
        ho_flow_drop(&(struct ho_packet){ flow, seq, now, ready }, fate ? fate : "overflow");
    else {
        if (bearer->count == bearer->room)
            grow(&plane->core->scenario->sim->scope, bearer);
        *packet_at(bearer, bearer->count++) = (struct ho_packet){ flow, seq, now, ready };
        bearer->queued_bits += 8.0 * flow->bytes;
        bearer->transfer.forwarded += bearer->detoured;
        bearer->busy_from =
            ho_earlier(bearer->busy_from, ho_earlier(ready, now + p->core + p->discard));
    }
    await_packet(flow);
}

static void toggle_fluid(struct ho_timer *timer)
{
    struct ho_flow *flow = HO_OWNER(timer, struct ho_flow, timer);
    struct ho_user_plane *plane = flow->plane;
    bool starting = ho_plane_now(plane) < flow->stop;
    double mbps = starting ? flow->fluid.mbps : 0;

    /* The next settlement takes the new rate to have held since the last, so make up for that. */
    if (plane->bearer.flow_count > MANY_FLOWS && isfinite(flow->fluid.mbps))
        take_in(flow,
                (flow->offered_mbps - mbps) * (double)(ho_plane_now(plane) - plane->settled) / 1e3,
                false);
    else if (plane->bearer.greedy_count <= MANY_FLOWS)
        ho_user_plane_settle(plane);
    offer(flow, mbps);
    if (starting)
        ho_timer_at(&flow->plane->core->scenario->sim->queue, timer, flow->stop, HO_PHASE_ARRIVAL);
}

static void open_flow(struct ho_user_plane *plane, struct ho_flow *flow, const struct ho_traffic *traffic)
{
    const struct ho_packet_traffic *packets = (const struct ho_packet_traffic *)traffic;
    ho_time start = ho_later(ho_seconds(traffic->start_s), ho_plane_now(plane));

    *flow = (struct ho_flow){
        .plane = plane,
        .traffic = traffic,
        .model = ho_module_of(traffic),
        .id = (int)(flow - plane->bearer.flows) + 1,
        .stop = ho_seconds(traffic->stop_s),
        .last_delivery = HO_NEVER,
        .totals = { .least_delay = HO_NEVER, .longest_gap = -1 },
    };
    if (flow->model->fluid) {
        flow->fluid = flow->model->fluid(traffic);
        check_number(flow, "a rate", flow->fluid.mbps);
        check_number(flow, "a buffer", flow->fluid.buffer_ms);
        flow->timer.fire = toggle_fluid;
        plane->bearer.fluid_count++;
        ho_timer_at(&plane->core->scenario->sim->queue, &flow->timer, start, HO_PHASE_ARRIVAL);
        return;
    }
    flow->bytes = packets->bytes;
    flow->budget = ho_ms(packets->budget_ms);
    flow->timer.fire = send_packet;
    flow->source =
        (struct ho_source){ .at = start,
                            .rng = ho_run_rng(plane->core->scenario->sim, "traffic", plane->ue->object.id, flow->id) };
    await_packet(flow);
}

void ho_bearer_open(struct ho_user_plane *plane)
{
    struct ho_bearer *bearer = &plane->bearer;

    bearer->flow_count = plane->ue->traffic.count;
    if (bearer->flow_count)
        bearer->flows =
            ho_alloc(&plane->core->scenario->sim->scope, bearer->flow_count * sizeof *bearer->flows);
    for (int i = 0; i < bearer->flow_count; i++)
        open_flow(plane, &bearer->flows[i], plane->ue->traffic.at[i]);
    take_stock(plane);
}

static void drop_all(struct ho_bearer *bearer, const char *fate)
{
    while (bearer->count)
        drop_head(bearer, fate);
    for (struct ho_flow *flow = bearer->flows; flow && flow < bearer->flows + bearer->flow_count;
         flow++)
        flow->totals.dropped += drain(flow, flow->waiting_bits);
}

static void publish_transfer(struct ho_user_plane *plane)
{
    if (plane->bearer.transfer.ue && plane->bearer.flow_count > plane->bearer.fluid_count)
        ho_publish(ho_outlet(&plane->core->scenario->sim->bus, &ho_transfer_topic), &plane->bearer.transfer);
}

void ho_bearer_close(struct ho_user_plane *plane, bool departed)
{
    struct ho_bearer *bearer = &plane->bearer;

    if (departed)
        drop_all(bearer, "departure");
    while (bearer->count) {
        struct ho_packet packet = pop(bearer);

        ho_flow_leave_pending(&packet);
    }
    for (int i = 0; i < bearer->flow_count; i++)
        ho_timer_stop(&bearer->flows[i].timer);
    publish_transfer(plane);
    bearer->fluid_count = 0;
    bearer->busy_from = HO_NEVER;
}

/* In flight: on the air, or already being processed for it. */
static void drop_in_flight(struct ho_user_plane *plane, const char *fate)
{
    struct ho_bearer *bearer = &plane->bearer;
    ho_time t = ho_plane_now(plane), horizon = t + plane->core->downlink->processing;

    while (bearer->count) {
        const struct ho_packet *head = packet_at(bearer, 0);

        t = ho_later(t, head->ready);
        if (bearer->head_sent_bits == 0 && (t >= horizon || plane->claim->mbps == 0))
            break;
        t += ho_ms(8e-3 * head->flow->bytes / plane->claim->mbps);
        drop_head(bearer, fate);
    }
}

void ho_bearer_detach(struct ho_user_plane *plane, enum ho_forwarding forwarding, ho_time trip,
                      const char *fate)
{
    struct ho_bearer *bearer = &plane->bearer;

    ho_user_plane_settle(plane);
    if (plane->claim->link->cell) {
        publish_transfer(plane);
        bearer->transfer = (struct ho_transfer_record){ .ue = plane->ue->object.id,
                                                        .left_ms = ho_to_ms(ho_plane_now(plane)),
                                                        .first_packet_ms = NAN };
    }
    bearer->detoured = true;
    if (forwarding == HO_FORWARD_NONE)
        drop_all(bearer, fate);
    else if (forwarding == HO_FORWARD_SEAMLESS)
        drop_in_flight(plane, fate);
    bearer->head_sent_bits = 0; /* the next cell starts the packet again */
    if (plane->claim->link->cell)
        bearer->transfer.forwarded = bearer->count;
    bearer->detour = trip;
    bearer->lost_as = forwarding == HO_FORWARD_NONE ? fate : NULL;
    for (int i = 0; trip && i < bearer->count; i++)
        packet_at(bearer, i)->ready =
            ho_later(packet_at(bearer, i)->ready, ho_plane_now(plane)) + trip;
    take_stock(plane);
}

void ho_bearer_attach(struct ho_user_plane *plane)
{
    plane->bearer.cell = plane->claim->link->cell;
}

void ho_bearer_switch_path(struct ho_user_plane *plane)
{
    ho_user_plane_settle(plane);
    plane->bearer.detoured = false;
}

void ho_bearer_publish(struct ho_user_plane *plane, ho_time span)
{
    for (int i = 0; i < plane->bearer.flow_count; i++)
        ho_flow_publish(&plane->bearer.flows[i], span);
}

HO_MODULE(ho_module, downlink_module) = {
    HO_NAMED("downlink", NULL),
    .doc = "The way of a packet from the core network to the air.",
    .role = HO_SECTION,
    .make = make,
};
