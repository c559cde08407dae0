#include "models/traffic/flow.h"

#include "models/traffic/user_plane.h"

enum { BIN_BITS = 6, FLUID_PACKET_BITS = 1500 * 8 };

static bool counts(const struct ho_packet *packet)
{
    return packet->sent >= packet->flow->plane->core->scenario->warmup;
}

static void publish(const struct ho_packet *packet, ho_time delivered, const char *fate)
{
    const struct ho_user_plane *plane = packet->flow->plane;

    if (ho_heard(plane->core->packets))
        ho_publish(plane->core->packets,
                   &(struct ho_packet_record){ plane->ue->object.id, packet->flow->id, packet->seq,
                                               packet->flow->bytes, ho_to_ms(packet->sent),
                                               ho_to_ms(delivered), ho_cell_id(plane->bearer.cell),
                                               fate });
}

static void count_delay(struct ho_flow *flow, ho_time delay)
{
    uint64_t scaled = (uint64_t)ho_later(delay, HO_DELAY_BINS);
    int octave = 63 - __builtin_clzll(scaled) - BIN_BITS;

    if (octave >= HO_DELAY_OCTAVES)
        octave = HO_DELAY_OCTAVES - 1;
    if (!flow->delay_bins[octave])
        flow->delay_bins[octave] =
            ho_alloc(&flow->plane->core->scenario->sim->scope, HO_DELAY_BINS * sizeof(uint32_t));
    flow->delay_bins[octave][(scaled >> octave) % HO_DELAY_BINS]++;
}

static void count_backlog(const struct ho_packet *packet, ho_time settled)
{
    struct ho_flow *flow = packet->flow;

    flow->totals.backlog += packet->sent <= flow->backlog_at && flow->backlog_at < settled;
}

void ho_flow_note_wait(struct ho_flow *flow, ho_time from, ho_time to)
{
    if (flow->last_delivery == HO_NEVER)
        flow->last_delivery = from;
    flow->totals.longest_gap = ho_later(flow->totals.longest_gap, to - flow->last_delivery);
}

void ho_flow_deliver(const struct ho_packet *packet, ho_time at)
{
    struct ho_flow *flow = packet->flow;
    struct ho_flow_totals *totals = &flow->totals;
    ho_time delay = at - packet->sent;

    if (counts(packet)) {
        totals->delivered++;
        totals->late += delay > flow->budget;
        totals->delay_ns += (double)delay;
        totals->least_delay = ho_earlier(totals->least_delay, delay);
        totals->most_delay = ho_later(totals->most_delay, delay);
        count_delay(flow, delay);
        count_backlog(packet, at);
        ho_flow_note_wait(flow, packet->sent, at);
        flow->last_delivery = at;
    }
    publish(packet, at, "delivered");
}

void ho_flow_drop(const struct ho_packet *packet, const char *fate)
{
    struct ho_bearer *bearer = &packet->flow->plane->bearer;

    if (counts(packet)) {
        packet->flow->totals.dropped++;
        count_backlog(packet, ho_plane_now(packet->flow->plane));
        ho_flow_note_wait(packet->flow, packet->sent, packet->sent);
    }
    bearer->transfer.dropped += bearer->detoured;
    publish(packet, HO_NEVER, fate);
}

void ho_flow_leave_pending(const struct ho_packet *packet)
{
    if (counts(packet)) {
        count_backlog(packet, HO_NEVER);
        ho_flow_note_wait(packet->flow, packet->sent, ho_plane_now(packet->flow->plane));
    }
    publish(packet, HO_NEVER, "pending");
}

void ho_flow_restart_totals(struct ho_flow *flow)
{
    const struct ho_user_plane *plane = flow->plane;
    ho_time end = ho_earlier(plane->core->scenario->end, ho_seconds(plane->ue->stop_s));

    flow->backlog_at = end - (end - ho_later(plane->counted_from, plane->core->scenario->warmup)) / 10;
    if (flow->model->next) /* packets are counted by the time they were sent */
        return;
    flow->totals = (struct ho_flow_totals){ .longest_gap = -1 };
    flow->uncounted_bits = flow->waiting_bits;
    flow->last_delivery = HO_NEVER;
}

static double p99_delay_ms(const struct ho_flow *flow)
{
    double wanted = ceil(0.99 * flow->totals.delivered), seen = 0;

    for (int octave = 0; octave < HO_DELAY_OCTAVES; octave++)
        for (int bin = 0; flow->delay_bins[octave] && bin < HO_DELAY_BINS; bin++)
            if ((seen += flow->delay_bins[octave][bin]) >= wanted) {
                ho_time middle = (ho_time)ldexp(HO_DELAY_BINS + bin + 0.5, octave);

                return ho_to_ms(ho_earlier(ho_later(middle, flow->totals.least_delay),
                                           flow->totals.most_delay));
            }
    return NAN;
}

void ho_flow_publish(const struct ho_flow *flow, ho_time span)
{
    const struct ho_flow_totals *totals = &flow->totals;
    bool fluid = !flow->model->next;
    double unit = fluid ? FLUID_PACKET_BITS : 1;
    int64_t delivered = llround(totals->delivered / unit);
    int64_t settled = llround((totals->delivered + totals->dropped) / unit);
    int64_t sent = ho_later(llround(totals->sent / unit), settled);
    bool backlog_known = !fluid && ho_plane_now(flow->plane) > flow->backlog_at;

    ho_publish(
        ho_outlet(&flow->plane->core->scenario->sim->bus, &ho_flow_topic),
        &(struct ho_flow_record){
            .ue = flow->plane->ue->object.id,
            .flow = flow->id,
            .sent = sent,
            .delivered = delivered,
            .dropped = settled - delivered,
            .pending = sent - settled,
            .mean_delay_ms = fluid ? NAN : totals->delay_ns / totals->delivered / 1e6,
            .p99_delay_ms = p99_delay_ms(flow),
            .max_gap_ms = totals->longest_gap < 0 ? NAN : ho_to_ms(totals->longest_gap),
            .late = totals->late,
            .throughput_mbps =
                totals->delivered * (fluid ? 1 : 8.0 * flow->bytes) * 1e3 / (double)span,
            .traffic = flow->model->module.name,
            .kind = !fluid ? "packets" : (isinf(flow->fluid.mbps) ? "full_buffer" : "fluid"),
            .budget_ms = fluid ? NAN : ho_to_ms(flow->budget),
            .backlog_growth = backlog_known ? sent - settled - totals->backlog : HO_NO_INTEGER,
        });
}
