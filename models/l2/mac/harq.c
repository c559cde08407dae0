/* A transport block's way over the air: its assembly, its interference, its decoding, and HARQ
 * (TS 38.321, 5.3.2 and 5.4.2). A retransmission has the same format, and its SINR adds to the
 * earlier ones (Chase combining). */
#include "models/l2/mac/slot.h"
#include "models/phy/beam_interference.h"

#define INTERFERENCE_WEIGHT 0.05F

static void release(struct ho_harq_process *process)
{
    struct ho_slot_space *space = process->link->cell->space;

    process->next = space->spare_processes;
    space->spare_processes = process;
}

void ho_harq_flush(struct ho_mac_link *link, enum ho_direction direction)
{
    for (struct ho_harq_process **first = &link->ways[direction].failed, *process;
         (process = *first);) {
        *first = process->next;
        release(process);
    }
}

/* Channels of one priority take turns, so the one that fills the block goes behind the others. */
static void rotate(struct ho_logical_channel **place)
{
    struct ho_logical_channel *channel = *place, *last = channel;

    while (last->next && last->next->priority == channel->priority)
        last = last->next;
    if (last == channel)
        return;
    *place = channel->next;
    channel->next = last->next;
    last->next = channel;
}

/* The first step of TS 38.321, 5.4.3.1: by priority, each channel gets what its prioritised bit
 * rate has saved up. Signalling has no such limit. Returns their sum. */
static int reserve_prioritised(const struct ho_harq_process *process, ho_time start)
{
    const float bucket_ms = 50;
    float bytes_per_ms = (float)process->link->cell->mac->uplink->prioritised_kbps / 8;
    int left = process->bytes;

    for (struct ho_logical_channel *channel = *ho_link_channels(process->link, HO_UPLINK); channel;
         channel = channel->next) {
        float saved =
            channel->bucket_bytes + bytes_per_ms * (float)ho_to_ms(start - channel->bucket_as_of);
        int most = (int)ho_earlier(channel->bytes, left);

        saved = channel->priority == HO_SIGNALLING_PRIORITY
                    ? (float)most
                    : ho_minf(saved, bytes_per_ms * bucket_ms);
        left -= channel->reserved_bytes = (int)ho_minf(saved, (float)most);
        channel->bucket_bytes = saved - (float)channel->reserved_bytes;
        channel->bucket_as_of = start;
    }
    return process->bytes - left;
}

/* What that leaves, and all of a downlink block, goes by strict priority. Returns the bytes that
 * are left waiting. */
static int64_t fill(struct ho_harq_process *process, ho_time start)
{
    struct ho_scope *scope = process->link->cell->mac->queue->scope;
    struct ho_logical_channel **last = NULL;
    int64_t waiting = 0;
    int room = process->bytes;

    if (process->direction == HO_UPLINK)
        room -= reserve_prioritised(process, start);
    process->pdus.count = 0;
    for (struct ho_logical_channel **place = ho_link_channels(process->link, process->direction),
                                   *channel;
         (channel = *place); place = &channel->next) {
        int before = room;

        room += channel->reserved_bytes;
        for (struct ho_pdu pdu;
             room && channel->bytes && channel->up->pull(channel, start, room, &pdu);) {
            HO_PUSH(scope, process->pdus, pdu);
            room -= pdu.bytes;
        }
        last = room < before ? place : last;
        waiting += channel->bytes;
    }
    if (last && (*last)->bytes)
        rotate(last);
    return waiting;
}

static struct ho_harq_process *new_process(const struct ho_grant *grant,
                                           enum ho_direction direction, int symbols)
{
    struct ho_mac_link *link = grant->link;
    struct ho_mac *mac = link->cell->mac;
    struct ho_harq_process *process = link->cell->space->spare_processes;
    ho_time now = mac->queue->now;

    if (!process)
        process = ho_alloc_aligned(mac->queue->scope, sizeof *process);
    link->cell->space->spare_processes = process->next;
    *process = (struct ho_harq_process){
        .link = link,
        .direction = direction,
        .blocks = grant->blocks,
        .symbols = symbols,
        .mcs = grant->mcs,
        .layers = grant->layers,
        .bytes = ho_grant_bytes(grant, direction, grant->blocks, symbols),
        .first_end = now,
        .pdus = process->pdus,
    };

    int64_t waiting = fill(process, now - link->carrier->slot);

    if (direction == HO_UPLINK) {
        link->granted += process->bytes;
        if (!waiting) /* grants that are still due would find it empty, and lapse */
            link->granted = ho_later(link->granted, link->known.total);
        process->reported = waiting ? link->granted + waiting : 0;
        process->granted = link->known.at;
    }
    link->primary->awake_until = ho_later(link->primary->awake_until, now + mac->drx->inactivity);
    return process;
}

/* Link adaptation's outer loop. Its steps up and down balance when the target share of first
 * transmissions fails. */
static inline void adjust_outer_loop(float *offset_db, const struct ho_mcs *p, bool decoded)
{
    enum { MOST_BACKOFF_DB = 10, MOST_BOOST_DB = 3 };

    *offset_db =
        ho_minf(ho_maxf(*offset_db + p->steps_db[decoded], -MOST_BACKOFF_DB), MOST_BOOST_DB);
}

/* One draw serves for the control channel and the block. */
HO_INLINE bool is_decoded(struct ho_harq_process *process, const struct ho_formats *formats,
                          float sinr_db)
{
    struct ho_mac_link *link = process->link;
    float layer_db = sinr_db - ho_layer_loss_db(process->layers, link->phy->antennas);
    float combined_db =
        process->sinr_sum > 0 ? ho_to_db(process->sinr_sum + ho_from_db(layer_db)) : layer_db;
    float threshold_db = formats->by_mcs[process->mcs].threshold_db;

    if (sinr_db > HO_SURE_CONTROL_DB && combined_db > threshold_db + HO_SURE_MARGIN_DB)
        return true;

    float draw = (float)ho_uniform(&link->rng), block = ho_block_odds(combined_db, threshold_db);
    float control = ho_control_odds(process->direction == HO_DOWNLINK ? sinr_db : INFINITY);
    bool decoded = draw * (1 + control) * (1 + block) > 1 + control + block;

    if (!decoded &&
        draw * (1 + control) > 1) /* a UE that did not know of the block has nothing to combine */
        process->sinr_sum += ho_from_db(layer_db);
    return decoded;
}

HO_VECTOR static void receive(struct ho_harq_process *process, float sinr_db)
{
    struct ho_mac_link *link = process->link;
    struct ho_mac *mac = link->cell->mac;
    const struct ho_carrier *carrier = link->carrier;
    enum ho_direction direction = process->direction;
    const struct ho_formats *formats = carrier->formats[direction];
    ho_time now = mac->queue->now;
    bool decoded = !formats || is_decoded(process, formats, sinr_db);

    if (!process->transmissions++ && formats)
        adjust_outer_loop(&link->ways[direction].outer_loop_db, formats->settings, decoded);
    if (ho_heard(mac->transmissions))
        ho_publish(mac->transmissions,
                   &(struct ho_transmission_record){
                       ho_to_ms(now - carrier->slot), link->cell->config->object.id, link->phy->ue,
                       ho_direction_name(direction), process->blocks,
                       formats ? process->mcs : HO_NO_INTEGER, process->layers, process->bytes,
                       process->transmissions, sinr_db, decoded });
    if (!decoded || process->reported)
        process->due =
            ho_slot_after_round_trip(carrier->frame, direction, now / carrier->slot - 1) *
            carrier->slot;
    if (!decoded && process->transmissions < formats->settings->max_transmissions) {
        struct ho_harq_process **last = &link->ways[direction].failed;

        while (*last)
            last = &(*last)->next;
        process->next = NULL;
        *last = process;
        ho_link_wake(link, direction, process->due);
        return;
    }
    for (int i = 0; decoded && i < process->pdus.count; i++)
        if (process->pdus.at[i].channel)
            process->pdus.at[i].channel->up->receive(
                &process->pdus.at[i],
                &(struct ho_reception){ now - process->first_end, process->granted,
                                        link->cell->config->object.id });
    if (decoded && process->reported)
        ho_uplink_report(link, process->due, process->reported);
    else if (direction == HO_UPLINK &&
             process->transmissions > 1) /* data may have waited for its report */
        ho_link_wake(link, direction, now);
    release(process);
}

/* Adds the UE's power, spread over the band, to what each other cell of its channel receives. */
static void interfere(struct ho_mac *mac, const struct ho_harq_process *process)
{
    const struct ho_phy *phy = process->link->phy;
    const struct ho_carrier *carrier = process->link->carrier;
    const struct ho_freq_layer *layer = ho_layer_of(carrier);
    const float *dbm = ho_tracked_dbm(phy);
    int own = ho_link_index(process->link);
    float share =
        carrier->interference_scale * (float)process->blocks / (float)carrier->resource_blocks;
    int end = layer->first_tracked + layer->tracked_count;

    for (int first = layer->first_tracked; first < end; first += HO_LANES) {
        int count = end - first < HO_LANES ? end - first : HO_LANES;
        _Alignas(64) ho_lanes weight, loss_db = { 0 }, mw;

        for (int i = 0; i < count; i++)
            loss_db[i] = ho_coupling_loss_db(phy->tracked.cells[first + i], dbm[first + i]);
        HO_EACH_LANE (i)
            weight[i] =
                share * (float)((first + i != own) &
                                (phy->tracked.channels[first + i] == phy->tracked.channels[own]) &
                                (i < count));
        if (layer->manages_beams)
            ho_weigh_uplink_by_beams(phy, own, first, weight);
        HO_EACH_LANE (i)
            mw[i] = weight[i] * ho_from_db(process->power_dbm - loss_db[i]);
        for (int i = 0; i < count; i++)
            mac->uplink_interference_mw[phy->tracked.ids[first + i]] += mw[i];
    }
}

static void clear_interference(struct ho_mac *mac, const struct ho_harq_process *process)
{
    const struct ho_freq_layer *layer = ho_layer_of(process->link->carrier);
    const int *ids = process->link->phy->tracked.ids + layer->first_tracked;

    for (int i = 0; i < layer->tracked_count; i++)
        mac->uplink_interference_mw[ids[i]] = 0;
}

/* Points its cell's beam at the UE for this slot; or afterwards clears that. */
static void point_beam(const struct ho_harq_process *process, bool sending)
{
    struct ho_mac_link *link = process->link;
    struct ho_radio *radio = link->phy->radio;
    const struct ho_carrier *carrier = link->carrier;
    struct ho_beam_mix *mix =
        &radio->cell_beams[link->cell->config->object.id].slot[process->direction];

    radio->sends_on_beams = sending && (radio->sends_on_beams || process->direction == HO_DOWNLINK);
    if (!sending)
        ho_beam_mix_clear(mix);
    else if (ho_layer_of(carrier)->manages_beams)
        ho_beam_mix_add(link->cell->mac->queue->scope, mix,
                        link->claim ? link->claim->link->beam
                                    : ho_best_beam(link->phy, ho_link_index(link)),
                        (float)process->blocks / (float)carrier->resource_blocks);
}

static float sinr_among_others(struct ho_mac *mac, const struct ho_harq_process *process)
{
    struct ho_mac_link *link = process->link;
    float interference_mw = mac->uplink_interference_mw[link->cell->config->object.id];

    if (process->direction == HO_DOWNLINK)
        return ho_sinr_db_with(link->phy, ho_link_index(link), mac->slot_activity) -
               (link->claim ? link->claim->link->beam_loss_db : 0);
    link->cell->mean_interference_mw +=
        INTERFERENCE_WEIGHT * (interference_mw - link->cell->mean_interference_mw);
    if (link->cell->mean_interference_mw < 1e-25F) /* subnormal numbers are slow */
        link->cell->mean_interference_mw = 0;
    return ho_link_uplink_sinr_db(link, process->blocks, interference_mw);
}

static void receive_among_others(void *event)
{
    struct ho_harq_process *process = event;

    receive(process, sinr_among_others(process->link->cell->mac, process));
}

/* It comes after the slots of all cells that end at this instant. */
void ho_receive_all(struct ho_timer *timer)
{
    struct ho_mac *mac = HO_OWNER(timer, struct ho_mac, reception);
    bool one_cell = true;

    HO_EACH (process, mac->on_air)
        one_cell &= (*process)->link->cell == mac->on_air.at[0]->link->cell;

    bool beams = !one_cell && mac->on_air.at[0]->link->phy->radio->manages_beams;

    for (int i = 0; beams && i < mac->on_air.count; i++)
        point_beam(mac->on_air.at[i], true);
    HO_EACH (process, mac->on_air)
        if ((*process)->direction == HO_UPLINK && !one_cell)
            interfere(mac, *process);
    HO_EACH (process, mac->on_air)
        if (mac->in_lockstep)
            ho_lockstep_add(&mac->lockstep, ho_part_of(mac, (*process)->link->cell), *process);
        else
            receive_among_others(*process);
    ho_lockstep_run(&mac->lockstep, &(const struct ho_lockstep_work){ .run = receive_among_others,
                                                                      .ns_each = 300 });
    HO_EACH (process, mac->on_air)
        if ((*process)->direction == HO_DOWNLINK)
            ho_reset_slot_activity((*process)->link->cell);
        else if (!one_cell)
            clear_interference(mac, *process);
    for (int i = 0; beams && i < mac->on_air.count; i++)
        point_beam(mac->on_air.at[i], false);
    mac->on_air.count = 0;
}

static void put_on_air(const void *held)
{
    struct ho_harq_process *process = *(void *const *)held;
    struct ho_mac *mac = process->link->cell->mac;

    HO_PUSH(mac->queue->scope, mac->on_air, process);
    if (mac->on_air.count == 1)
        ho_timer_at(mac->queue, &mac->reception, mac->queue->now, HO_PHASE_SLOT);
}

void ho_transmit(const struct ho_grant *grant, enum ho_direction direction, int symbols)
{
    struct ho_mac_link *link = grant->link;
    struct ho_mac *mac = link->cell->mac;
    const struct ho_carrier *carrier = link->carrier;
    bool uplink = direction == HO_UPLINK, scripted = link->cell->config->levels.count;

    if (uplink && carrier->formats[direction] && ho_is_missed(link, ho_downlink_sinr_db(link))) {
        ho_uplink_miss_grant(link);
        return;
    }
    if (uplink)
        link->requests = link->missed_grants = 0;
    if (grant->again)
        link->ways[direction].failed = grant->again->next;

    struct ho_harq_process *process =
        grant->again ? grant->again : new_process(grant, direction, symbols);

    if (uplink ? scripted : carrier->interference != HO_INTERFERENCE_LOAD) {
        receive(process, ho_downlink_sinr_db(link));
        return;
    }
    if (uplink) {
        struct ho_uplink_budget budget =
            ho_uplink_budget(mac->uplink, link->phy, ho_link_index(link), link->most_dbm);

        process->power_dbm = ho_uplink_power_dbm(&budget, link->most_dbm, process->blocks);
    }
    if (mac->in_lockstep)
        *(void **)ho_lockstep_hold(&mac->lockstep, put_on_air, sizeof(void *)) = process;
    else
        put_on_air(&(void *){ process });
}
