#include "models/traffic/flow.h"

#include "models/traffic/application.h"

enum { BIN_BITS = 6, USUAL_OCTAVE = 16 /* from 4 ms */, FLUID_PACKET_BITS = 1500 * 8 };

/* A rate counts all that arrives after the warm-up, however long it has been queued. */
static bool counts_for_rate(const struct ho_flow *flow)
{
    return ho_plane_now(flow->plane) >= flow->plane->core->scenario->warmup;
}

/* Whether a packet is past the warm-up. A full buffer's are made ahead of need, so they go by the
 * time of their fate. */
static bool counts(const struct ho_flow *flow, ho_time sent)
{
    return sent >= flow->plane->core->scenario->warmup ||
           (isinf(flow->fluid.mbps) && counts_for_rate(flow));
}

/* A fluid that goes as packets is still counted in bits. */
static double amount(const struct ho_flow *flow, const struct ho_packet *packet)
{
    return flow->model->fluid ? 8.0 * packet->bytes : 1;
}

static void publish(const struct ho_flow *flow, const struct ho_packet *packet, const char *fate,
                    ho_time delivered, const struct ho_packet_delays *delays)
{
    const struct ho_user_plane *plane = flow->plane;
    struct ho_packet_record row = { plane->ue->object.id,
                                    flow->id,
                                    packet->seq,
                                    packet->bytes,
                                    ho_to_ms(packet->sent),
                                    ho_to_ms(delivered),
                                    delays ? delays->cell : ho_cell_id(plane->cell),
                                    fate,
                                    NAN,
                                    NAN,
                                    NAN,
                                    NAN,
                                    NAN,
                                    NAN,
                                    NAN,
                                    NAN };

    if (delays) {
        const ho_time parts[] = { plane->core->downlink->core,
                                  delays->reordering,
                                  delays->harq,
                                  delays->rlc,
                                  plane->processing[flow->direction] + delays->detour,
                                  delays->interruption,
                                  delays->grant };
        double *const columns[] = { &row.core_ms, &row.reordering_ms, &row.harq_ms,
                                    &row.rlc_ms,  &row.processing_ms, &row.interruption_ms,
                                    &row.grant_ms };
        ho_time left = delivered - packet->sent;

        for (int i = 0; i < HO_COUNT(parts); i++) {
            ho_time part = ho_earlier(ho_later(parts[i], 0), left);

            *columns[i] = ho_to_ms(part);
            left -= part;
        }
        row.queue_ms = ho_to_ms(left);
    }
    ho_publish(plane->core->packets, &row);
}

static bool is_published(const struct ho_flow *flow)
{
    return ho_heard(flow->plane->core->packets) && !flow->model->fluid;
}

static void count_delay(struct ho_flow *flow, ho_time delay)
{
    uint64_t scaled = (uint64_t)ho_later(delay, HO_DELAY_BINS);
    int octave = 63 - __builtin_clzll(scaled) - BIN_BITS;

    if (octave >= HO_DELAY_OCTAVES)
        octave = HO_DELAY_OCTAVES - 1;
    if (!flow->delay_bins[octave])
        flow->delay_bins[octave] = ho_alloc_aligned(&flow->plane->core->scenario->sim->scope,
                                                    HO_DELAY_BINS * sizeof(uint32_t));
    flow->latest_bin = &flow->delay_bins[octave][(scaled >> octave) % HO_DELAY_BINS];
    ++*flow->latest_bin;
}

static void count_backlog(struct ho_flow *flow, const struct ho_packet *packet, ho_time settled)
{
    if (packet->sent <= flow->backlog_at && flow->backlog_at < settled)
        flow->totals.backlog += amount(flow, packet);
}

/* Deliveries come in order, as drops do not, so runs of misses are told from the gaps. */
static void count_run(struct ho_flow_totals *totals, int64_t seq)
{
    int64_t in_time = llround(totals->delivered) - totals->late;
    int64_t gap = in_time > 1 ? seq - totals->last_in_time - 1 : 0;

    totals->missed += gap;
    totals->missed_runs += gap > 0;
    totals->last_in_time = seq;
}

void ho_flow_note_wait(struct ho_flow *flow, ho_time from, ho_time to)
{
    if (flow->last_delivery == HO_NEVER)
        flow->last_delivery = ho_later(from, flow->plane->core->scenario->warmup);
    flow->totals.longest_gap = ho_later(flow->totals.longest_gap, to - flow->last_delivery);
}

static inline void progress(struct ho_flow *flow, ho_time sent, ho_time at, int64_t bytes)
{
    ho_stall_delivered(flow, bytes, at);
    if (counts_for_rate(flow))
        flow->totals.payload_bits += 8.0 * (double)bytes;
    if (!counts(flow, sent))
        return;
    ho_flow_note_wait(flow, sent, at);
    flow->last_delivery = at;
}

void ho_flow_progress(struct ho_flow *flow, int64_t bytes)
{
    progress(flow, ho_plane_now(flow->plane), ho_plane_now(flow->plane), bytes);
}

static void deliver(void *user, const struct ho_packet *packet,
                    const struct ho_packet_delays *delays)
{
    struct ho_flow *flow = user;
    struct ho_user_plane *plane = flow->plane;
    struct ho_flow_totals *totals = &flow->totals;
    ho_time at = flow->latest_packet =
        ho_later(ho_plane_arrival(plane, flow->direction, delays), flow->latest_packet);

    if (flow->model->application)
        ho_application_deliver(flow, flow->direction, packet, at);
    if (flow->stall.record.ue && flow->direction == HO_DOWNLINK &&
        isnan(plane->transfer.first_packet_ms) && plane->resumed < HO_NEVER)
        plane->transfer.first_packet_ms = ho_to_ms(at);
    if (!ho_tells_progress(flow))
        progress(flow, packet->sent, at, packet->bytes);
    if (counts(flow, packet->sent)) {
        ho_time delay = at - packet->sent;

        totals->delivered += amount(flow, packet);
        totals->late += delay > flow->budget;
        if (flow->model->mos && delay <= flow->budget)
            count_run(totals, packet->seq);
        totals->delay_ns += (double)delay;
        totals->least_delay = ho_earlier(totals->least_delay, delay);
        totals->most_delay = ho_later(totals->most_delay, delay);
        count_delay(flow, delay);
        count_backlog(flow, packet, at);
    }
    if (counts_for_rate(flow))
        totals->delivered_bits += 8.0 * packet->bytes;
    if (is_published(flow))
        publish(flow, packet, "delivered", at, delays);
}

/* Without a fate, the run has ended with the packet on its way. */
static void drop(void *user, const struct ho_packet *packet, const char *fate)
{
    struct ho_flow *flow = user;
    ho_time now = ho_plane_now(flow->plane);

    if (counts(flow, packet->sent)) {
        flow->totals.dropped += fate ? amount(flow, packet) : 0;
        flow->totals.dropped_bits += fate ? 8.0 * packet->bytes : 0;
        flow->totals.overdue += !fate && now - packet->sent > flow->budget;
        count_backlog(flow, packet, fate ? now : HO_NEVER);
        ho_flow_note_wait(flow, packet->sent, fate ? packet->sent : now);
    }
    if (fate && flow->model->application && flow->model->application->lose)
        flow->model->application->lose(flow, flow->direction, packet);
    if (fate && !ho_tells_progress(flow))
        ho_stall_lost(flow, packet->bytes);
    flow->stall.record.lost += fate != NULL;
    flow->plane->transfer.dropped +=
        fate && flow->plane->detoured && flow->direction == HO_DOWNLINK && !flow->model->fluid;
    if (is_published(flow))
        publish(flow, packet, fate ? fate : "pending", HO_NEVER, NULL);
}

static void prefetch(const void *user, int round)
{
    const struct ho_flow *flow = user;

    if (!round)
        ho_prefetch(flow, offsetof(struct ho_flow, delay_bins));
    else if (round == 1) {
        __builtin_prefetch(&flow->plane->core);
        __builtin_prefetch(flow->latest_bin);
        __builtin_prefetch(&flow->delay_bins[USUAL_OCTAVE]);
    }
}

const struct ho_pdcp_indications ho_flow_from_pdcp = { deliver, drop, prefetch };

void ho_flow_restart_totals(struct ho_flow *flow)
{
    const struct ho_user_plane *plane = flow->plane;
    ho_time end = ho_earlier(plane->core->scenario->end, ho_seconds(plane->ue->stop_s));

    flow->backlog_at =
        end - (end - ho_later(plane->counted_from, plane->core->scenario->warmup)) / 10;
    if (flow->bearer && isinf(flow->fluid.mbps))
        flow->totals.sent = flow->totals.delivered + flow->totals.dropped +
                            8.0 * (double)flow->bearer->pdcp[flow->direction].undelivered_bytes;
    if (flow->bearer) /* packets are counted by the time they were sent */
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

static double mos(const struct ho_flow *flow)
{
    const struct ho_flow_totals *totals = &flow->totals;
    double known = totals->delivered + totals->dropped + (double)totals->overdue;
    double missed = totals->dropped + (double)(totals->late + totals->overdue);
    /* Misses at the two ends of the call count as one more run. */
    double runs = (double)totals->missed_runs + (missed > (double)totals->missed);

    if (!flow->model->mos || !(known > 0))
        return NAN;
    return flow->model->mos(flow->traffic, missed / known, missed / fmax(runs, 1),
                            ho_to_ms(flow->budget < HO_NEVER ? flow->budget : totals->most_delay));
}

void ho_flow_publish(const struct ho_flow *flow, ho_time span)
{
    const struct ho_flow_totals *totals = &flow->totals;
    bool fluid = flow->model->fluid;
    double unit = fluid ? FLUID_PACKET_BITS : 1;
    int64_t delivered = llround(totals->delivered / unit);
    int64_t settled = llround((totals->delivered + totals->dropped) / unit);
    int64_t sent = ho_later(llround(totals->sent / unit), settled);
    bool backlog_known = !isinf(flow->fluid.mbps) && ho_plane_now(flow->plane) > flow->backlog_at;
    double delivered_bits = flow->bearer ? totals->delivered_bits : totals->delivered;
    struct ho_flow_record record = {
        .ue = flow->plane->ue->object.id,
        .flow = flow->id,
        .sent = sent,
        .delivered = delivered,
        .dropped = settled - delivered,
        .pending = sent - settled,
        .mean_delay_ms = fluid ? NAN : totals->delay_ns / totals->delivered / 1e6,
        .p99_delay_ms = fluid ? NAN : p99_delay_ms(flow),
        .max_gap_ms = totals->longest_gap < 0 ? NAN : ho_to_ms(totals->longest_gap),
        .late = totals->late + totals->overdue,
        .overdue = totals->overdue,
        .direction = ho_direction_name(flow->direction),
        .rlc = flow->bearer ? (flow->bearer->rlc_config->acknowledged ? "am" : "um") : NULL,
        .priority = flow->bearer ? flow->bearer->priority : HO_DATA_PRIORITY,
        .throughput_mbps = delivered_bits * 1e3 / (double)span,
        .traffic = flow->model->module.name,
        .kind = !fluid ? "packets" : (isinf(flow->fluid.mbps) ? "full_buffer" : "fluid"),
        .budget_ms = fluid ? NAN : ho_to_ms(flow->budget),
        .backlog_growth =
            backlog_known ? sent - settled - llround(totals->backlog / unit) : HO_NO_INTEGER,
        .goodput_mbps = (flow->bearer ? totals->payload_bits : delivered_bits) * 1e3 / (double)span,
        .mean_rtt_ms = NAN,
        .retransmissions = HO_NO_INTEGER,
        .frames = HO_NO_INTEGER,
        .late_frames = HO_NO_INTEGER,
        .satisfied = HO_NO_INTEGER,
        .poses = HO_NO_INTEGER,
        .late_poses = HO_NO_INTEGER,
        .round_trips = HO_NO_INTEGER,
        .mos = mos(flow),
    };

    if (flow->model->application && flow->model->application->summarise)
        flow->model->application->summarise(flow, span, &record);
    ho_publish(ho_outlet(&flow->plane->core->scenario->sim->bus, &ho_flow_topic), &record);
}
