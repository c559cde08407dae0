#include "models/traffic/source.h"

#include "core/module/plugin.h"
#include "models/config/finite.h"
#include "models/traffic/application.h"
#include "models/traffic/fluids.h"

#include <fenv.h>

/* A fluid that goes as packets has larger ones at a high rate, so that there are never too many. */
enum {
    FLUID_PACKET_BYTES = 1500,
    LEAST_FLUID_INTERVAL_US = 100,
    TOP_UP_MS = 10,
    FULL_BUFFER_MS = 40,
    FULL_BUFFER_PACKETS = 256
};

static void check_number(const struct ho_flow *flow, const char *what, double value)
{
    if (isnan(value))
        ho_refuse_value(flow->plane->core->scenario, flow->traffic, what,
                        flow->plane->ue->object.id, ho_plane_now(flow->plane));
}

int64_t ho_flow_send(struct ho_flow *flow, enum ho_direction direction, int bytes)
{
    struct ho_user_plane *plane = flow->plane;
    bool down = direction == HO_DOWNLINK, forward = direction == flow->direction;
    ho_time now = ho_plane_now(plane);
    int64_t seq = ++*(forward ? &flow->source.count : &flow->reverse_count);

    if (forward && now >= plane->core->scenario->warmup)
        flow->totals.sent += flow->model->fluid ? 8.0 * bytes : 1;
    if (forward && !ho_tells_progress(flow))
        ho_stall_sent(flow, bytes);
    if (ho_pdcp_submit(&flow->bearer->pdcp[direction], &(struct ho_packet){ now, { seq }, bytes },
                       now + (down ? plane->core->downlink->core : 0)) &&
        down && forward && plane->detoured && !flow->model->fluid)
        plane->transfer.forwarded++;
    return seq;
}

static void await(struct ho_flow *flow, ho_time t)
{
    if (t < flow->stop)
        ho_timer_at(ho_plane_queue(flow->plane), &flow->timer, t, HO_PHASE_TIMER);
}

static void await_packet(struct ho_flow *flow)
{
    const struct ho_scenario *scenario = flow->plane->core->scenario;
    bool plugged_in =
        ho_has_plugins(scenario) && ho_is_plugged_in(scenario->sim->registry, &flow->model->module);

    /* A time is an integer, in which NaN looks like "never". Only the processor's flag tells. */
    if (plugged_in)
        feclearexcept(FE_INVALID);
    flow->model->next(flow->traffic, &flow->source);
    if (plugged_in)
        check_number(flow, "a time", fetestexcept(FE_INVALID) ? NAN : 0);
    await(flow, flow->source.at);
}

static void send_packet(struct ho_timer *timer)
{
    struct ho_flow *flow = HO_OWNER(timer, struct ho_flow, timer);

    ho_flow_send(flow, flow->direction, flow->bytes);
    await_packet(flow);
}

void ho_source_prefetch(const struct ho_timer *timer, int round)
{
    if (timer->fire != send_packet)
        return;

    const struct ho_flow *flow = HO_OWNER(timer, const struct ho_flow, timer);

    if (!round) {
        ho_prefetch(flow, offsetof(struct ho_flow, state));
        return;
    }

    const struct ho_radio_bearer *bearer = flow->bearer;
    const struct ho_pdcp *pdcp = &bearer->pdcp[flow->direction];

    if (round == 1) {
        __builtin_prefetch(&flow->plane->core);
        ho_prefetch(pdcp, offsetof(struct ho_pdcp, first_sdus));
        ho_prefetch(&bearer->rlc_config[flow->direction], sizeof *bearer->rlc_config);
        ho_prefetch(&bearer->pdcp_config[flow->direction], sizeof *bearer->pdcp_config);
        return;
    }

    const struct ho_rlc *rlc = pdcp->paths[0];

    if (round == 2) {
        __builtin_prefetch(HO_RING_AT(pdcp->sdus, pdcp->sdus.end));
        ho_prefetch(rlc, offsetof(struct ho_rlc, highest));
    } else if (rlc) {
        ho_prefetch(HO_RING_AT(rlc->sdus, rlc->sdus.end), sizeof *rlc->sdus.at);
        ho_prefetch(rlc->channel.link, offsetof(struct ho_mac_link, phy));
    }
}

static void send_fluid(struct ho_timer *timer)
{
    struct ho_flow *flow = HO_OWNER(timer, struct ho_flow, timer);

    ho_flow_send(flow, flow->direction, flow->bytes);
    await(flow, ho_plane_now(flow->plane) + ho_ms(8e-3 * flow->bytes / flow->fluid.mbps));
}

/* Keeps more waiting than the link could send until the next time. The link's own rate is the
 * downlink's, which the uplink may exceed. */
static void top_up(struct ho_timer *timer)
{
    struct ho_flow *flow = HO_OWNER(timer, struct ho_flow, timer);
    const struct ho_pdcp *pdcp = &flow->bearer->pdcp[flow->direction];
    double served_mbps = 0;
    int64_t waiting = 0;

    for (int i = 0; i < HO_PDCP_PATHS && pdcp->paths[i]; i++) {
        const struct ho_rlc *rlc = pdcp->paths[i];

        waiting += rlc->sdus.end - rlc->begun;
        served_mbps +=
            rlc->channel.link ? rlc->channel.link->ways[flow->direction].average_mbps : 0;
    }

    double wanted_bytes =
        fmax(fmax(ho_plane_rates(flow->plane).alone_mbps, served_mbps), 1) * FULL_BUFFER_MS * 125;
    int bytes = (int)fmin(fmax(FLUID_PACKET_BYTES, wanted_bytes / FULL_BUFFER_PACKETS), 1e8);

    for (int64_t missing =
             pdcp->paths[0] && !pdcp->refusal ? (int64_t)(wanted_bytes / bytes) + 1 - waiting : 0;
         missing > 0 && pdcp->sdus.end - pdcp->next_delivery < pdcp->config->most_packets;
         missing--)
        ho_flow_send(flow, flow->direction, bytes);
    await(flow, ho_plane_now(flow->plane) + ho_ms(TOP_UP_MS));
}

static enum ho_bearer_type bearer_type(const struct ho_flow *flow)
{
    const struct ho_dual_connectivity *usual = flow->plane->core->dual_connectivity;

    return flow->traffic->bearer < 0 || !usual->carriers.count ? usual->bearer
                                                               : flow->traffic->bearer;
}

static void make_bearer(struct ho_flow *flow, int priority)
{
    const struct ho_core_network *core = flow->plane->core;
    const struct ho_traffic *p = flow->traffic;
    const struct ho_uplink *uplink = core->mac->uplink;
    bool down = flow->direction == HO_DOWNLINK;
    struct ho_radio_bearer *bearer = flow->bearer =
        ho_alloc_aligned(&core->scenario->sim->scope, sizeof *bearer);
    struct ho_rlc_config *rlc = &bearer->rlc_config[flow->direction];
    struct ho_pdcp_config *pdcp = &bearer->pdcp_config[flow->direction];
    double discard_ms = isnan(p->discard_ms) && down ? core->downlink->discard_ms : p->discard_ms;
    int most_bytes = down ? core->downlink->queue_bytes : uplink->queue_bytes;

    ho_bearer_init(bearer, ho_plane_queue(flow->plane), core->rlc,
                   (p->rlc < 0 ? flow->model->rlc : p->rlc) == HO_RLC_AM, &ho_flow_from_pdcp, flow);
    bearer->priority = priority;
    bearer->type = bearer_type(flow);
    rlc->discard = ho_ms(isnan(discard_ms) && flow->model->discard_ms > 0 ? flow->model->discard_ms
                                                                          : discard_ms);
    rlc->budget = flow->budget < HO_NEVER ? flow->budget : rlc->budget;
    pdcp->most_packets = down ? core->downlink->queue_packets : uplink->queue_packets;
    bearer->pdcp_config[!flow->direction].most_packets =
        down ? uplink->queue_packets : core->downlink->queue_packets;
    if (most_bytes > 0 && !isinf(flow->fluid.mbps))
        pdcp->most_bytes = most_bytes;
}

static void open_fluid(struct ho_flow *flow, int priority, ho_time start)
{
    flow->fluid = flow->model->fluid(flow->traffic);
    check_number(flow, "a rate", flow->fluid.mbps);
    check_number(flow, "a buffer", flow->fluid.buffer_ms);
    if (flow->direction == HO_DOWNLINK && priority == HO_DATA_PRIORITY &&
        (int)bearer_type(flow) == flow->plane->core->dual_connectivity->bearer) {
        ho_fluid_open(flow, start);
        return;
    }
    make_bearer(flow, priority);
    flow->timer.fire = isinf(flow->fluid.mbps) ? top_up : send_fluid;
    if (isfinite(flow->fluid.mbps)) {
        flow->bytes = (int)fmax(FLUID_PACKET_BYTES, flow->fluid.mbps * LEAST_FLUID_INTERVAL_US / 8);
        flow->bearer->pdcp_config[flow->direction].most_bytes =
            (int64_t)fmax(flow->fluid.mbps * flow->fluid.buffer_ms * 125, flow->bytes);
    }
    await(flow, flow->fluid.mbps > 0 ? start : HO_NEVER);
}

void ho_source_open(struct ho_user_plane *plane, struct ho_flow *flow,
                    const struct ho_traffic *traffic)
{
    const struct ho_packet_traffic *packets = (const struct ho_packet_traffic *)traffic;
    const struct ho_traffic_model *model = ho_module_of(traffic);
    ho_time start = ho_later(ho_seconds(traffic->start_s), ho_plane_now(plane));
    int priority = traffic->priority > 0
                       ? traffic->priority
                       : (model->priority > 0 ? model->priority : HO_DATA_PRIORITY);

    if (traffic->stop_s < traffic->start_s)
        ho_refuse(plane->core->scenario->sim, traffic, "%s: stop_s (%g) is before start_s (%g)",
                  ho_module_path(&model->module).text, traffic->stop_s, traffic->start_s);
    *flow = (struct ho_flow){
        .plane = plane,
        .traffic = traffic,
        .model = model,
        .id = (int)(flow - plane->flows) + 1,
        .direction = traffic->direction,
        .stop = ho_seconds(traffic->stop_s),
        .budget = HO_NEVER,
        .stall = { .since = start, .settled = start },
        .last_delivery = HO_NEVER,
        .totals = { .least_delay = HO_NEVER, .longest_gap = -1 },
    };
    if (model->fluid) {
        open_fluid(flow, priority, start);
        return;
    }
    if (model->next || ho_param_find(&model->module, "budget_ms"))
        flow->budget = ho_ms(packets->budget_ms);
    flow->source = (struct ho_source){ .at = start,
                                       .rng = ho_run_rng(plane->core->scenario->sim, "traffic",
                                                         plane->ue->object.id, flow->id) };
    make_bearer(flow, priority);
    if (model->application) {
        ho_application_open(flow, start);
        return;
    }
    flow->bytes = packets->bytes;
    flow->timer.fire = send_packet;
    await_packet(flow);
}
