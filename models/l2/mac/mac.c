#include "models/l2/mac/slot.h"

static void publish_loads(struct ho_timer *timer)
{
    struct ho_mac *mac = HO_OWNER(timer, struct ho_mac, load_report);
    struct ho_outlet *outlet = ho_outlet(&mac->scenario->sim->bus, &ho_load_topic);

    if (!ho_heard(outlet))
        return;
    for (struct ho_mac_cell *cell = mac->cells; cell < mac->cells + mac->scenario->cells.count;
         cell++)
        for (int direction = 0; direction < HO_DIRECTIONS; direction++) {
            double load = fmin(cell->clocks[direction].used_ns / 1e9, 1);

            cell->clocks[direction].used_ns = 0;
            if (load > 0)
                ho_publish(outlet, &(struct ho_load_record){ ho_to_ms(mac->queue->now),
                                                             cell->config->object.id,
                                                             ho_direction_name(direction), load,
                                                             cell->airtime.served.count });
        }
    ho_timer_at(mac->queue, timer, mac->queue->now + ho_seconds(1), HO_PHASE_SCRIPT);
}

void ho_mac_prepare(struct ho_mac *mac, bool has_fluids, bool independent)
{
    enum { SHARE_MS = 40, LEAST_UES_FOR_LOCKSTEP = 1000 };
    struct ho_scenario *scenario = mac->scenario;
    struct ho_sim *sim = scenario->sim;
    struct ho_slot_space *spaces =
        ho_alloc_aligned(&sim->scope, scenario->threads.count * sizeof *spaces);

    mac->queue = &sim->queue;
    mac->in_lockstep =
        independent && !scenario->has_formulas && scenario->ues.count >= LEAST_UES_FOR_LOCKSTEP;
    mac->lockstep = (struct ho_lockstep){ &scenario->threads, &sim->queue, .bus = &sim->bus };
    mac->share_samples =
        has_fluids ? 1 : (int)ho_later(ho_ms(SHARE_MS) / scenario->sample_interval, 1);
    mac->cells = ho_alloc_aligned(&sim->scope, scenario->cells.count * sizeof *mac->cells);
    mac->slot_activity = ho_alloc(&sim->scope, (scenario->cells.count + 1) * sizeof(float));
    mac->uplink_interference_mw =
        ho_alloc(&sim->scope, (scenario->cells.count + 1) * sizeof(float));
    mac->transmissions = ho_outlet(&sim->bus, &ho_transmission_topic);
    mac->preambles = ho_outlet(&sim->bus, &ho_preamble_topic);
    mac->beam_switches = ho_outlet(&sim->bus, &ho_beam_switch_topic);
    mac->l1_reports = ho_outlet(&sim->bus, &ho_l1_report_topic);
    mac->reception.fire = ho_receive_all;
    mac->load_report.fire = publish_loads;
    ho_timer_at(&sim->queue, &mac->load_report, ho_seconds(1), HO_PHASE_SCRIPT);
    HO_EACH (layer, scenario->layers)
        ho_uplink_prepare(mac->uplink, *layer);
    HO_EACH (config, scenario->cells) {
        struct ho_mac_cell *cell = ho_mac_cell(mac, *config);

        *cell = (struct ho_mac_cell){ .mac = mac,
                                      .config = *config,
                                      .carrier = (*config)->carrier,
                                      .space = &spaces[ho_part_of(mac, cell)] };
        for (int direction = 0; direction < HO_DIRECTIONS; direction++)
            cell->clocks[direction] =
                (struct ho_slot_clock){ .timer = ho_slot_timer(cell, ho_run_slot),
                                        .direction = direction };
        struct ho_rng rng = ho_run_rng(sim, "random access occasions", (*config)->object.id, 0);

        cell->occasions.offset = ho_ms(mac->random_access->period_ms * ho_uniform(&rng));
        ho_airtime_prepare(cell);
    }
}

static void report_failure(struct ho_timer *timer)
{
    struct ho_mac_link *link = HO_OWNER(timer, struct ho_mac_link, failure);

    link->cell->mac->up->fail(link, link->cause);
}

void ho_mac_link_fail(struct ho_mac_link *link, const char *cause)
{
    link->cause = cause;
    ho_timer_in(link->cell->mac->queue, &link->failure, 0);
}

void ho_mac_link_open(struct ho_mac *mac, struct ho_mac_link *link, const struct ho_cell *cell)
{
    const struct ho_mac_way idle = { .wake_at = HO_NEVER, .served = -1 };

    *link = (struct ho_mac_link){
        .ways = { idle, idle },
        .cell = ho_mac_cell(mac, cell),
        .primary = link,
        .carrier = cell->carrier,
        .phy = link->phy,
        .group = link->group,
        .most_dbm = link->most_dbm,
        .rng = link->rng,
        .awake_until =
            mac->drx->cycle < HO_NEVER ? mac->queue->now + mac->drx->inactivity : HO_NEVER,
        .reports = { .at = link->reports.at, .room = link->reports.room },
        .failure.fire = report_failure,
    };
    link->offset = (int)(ho_random_bits(&link->rng) >> 40);
}

void ho_mac_link_close(struct ho_mac_link *link)
{
    ho_random_access_stop(link);
    ho_timer_stop(&link->failure);
    for (int direction = 0; direction < HO_DIRECTIONS; direction++) {
        ho_harq_flush(link, direction);
        ho_link_unlist(link, direction);
    }
    for (struct ho_mac_link *before = link->primary; before; before = before->next_scell)
        if (before->next_scell == link)
            before->next_scell = link->next_scell;
    link->cell = NULL;
    link->claim = NULL;
}

void ho_mac_link_aggregate(struct ho_mac_link *link, struct ho_mac_link *primary)
{
    link->primary = primary;
    link->next_scell = primary->next_scell;
    primary->next_scell = link;
    if (primary->ways[HO_DOWNLINK].channels)
        ho_link_wake(link, HO_DOWNLINK, link->cell->mac->queue->now);
}

void ho_mac_link_suspend(struct ho_mac_link *link)
{
    ho_random_access_stop(link);
    ho_timer_stop(&link->failure);
    link->paused_from = link->cell->mac->queue->now;
    link->paused_until = HO_NEVER;
}

void ho_channel_wake(struct ho_logical_channel *channel, ho_time t)
{
    struct ho_mac_link *link = channel->link;

    channel->changes_at = ho_earlier(channel->changes_at, t);
    if (!link)
        return;
    if (!channel->listed) {
        struct ho_mac_way *way = &link->ways[channel->direction];
        struct ho_logical_channel **place = &way->channels, *newest = way->newest;

        if (newest && newest->listed && newest->link == link &&
            newest->priority <= channel->priority)
            place = &newest->next;
        while (*place && (*place)->priority <= channel->priority)
            place = &(*place)->next;
        channel->next = *place;
        channel->listed = true;
        *place = way->newest = channel;
    }
    ho_link_wake(link, channel->direction, t);
    while (channel->direction == HO_DOWNLINK && (link = link->next_scell))
        ho_link_wake(link, HO_DOWNLINK, t);
}

void ho_channel_fail(struct ho_logical_channel *channel)
{
    channel->failed = true;
    if (channel->link && channel->direction == HO_UPLINK)
        ho_mac_link_fail(channel->link, "rlc");
}

void ho_channel_attach(struct ho_logical_channel *channel, struct ho_mac_link *link)
{
    channel->link = link;
}

void ho_channel_detach(struct ho_logical_channel *channel)
{
    struct ho_mac_way *way = &channel->link->ways[channel->direction];

    for (struct ho_logical_channel **place = &way->channels; channel->listed;
         place = &(*place)->next)
        if (*place == channel) {
            *place = channel->next;
            channel->listed = false;
            break;
        }
    for (const struct ho_mac_link *link = channel->link; link; link = link->next_scell)
        for (struct ho_harq_process *process = link->ways[channel->direction].failed; process;
             process = process->next)
            HO_EACH (pdu, process->pdus)
                pdu->channel = pdu->channel == channel ? NULL : pdu->channel;
    channel->link = NULL;
}
