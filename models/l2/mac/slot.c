/* One slot of one cell and direction: who has data, in which order they are served, and on how many
 * blocks. */
#include "models/l2/mac/slot.h"

#include "models/config/finite.h"

#define AVERAGE_NS 1e8F

enum { CROWD = 64 };

static inline struct ho_mac_cell *cell_of(const struct ho_slot_clock *clock)
{
    return clock->timer.cell;
}

static void await_slot(struct ho_slot_clock *clock, ho_time t)
{
    const struct ho_carrier *carrier = cell_of(clock)->carrier;
    struct ho_queue *queue = cell_of(clock)->mac->queue;

    if (t >= HO_NEVER ||
        (ho_timer_running(&clock->timer.timer) && clock->slot * carrier->slot <= t))
        return;

    int64_t slot =
        ho_slot_from(carrier, clock->direction, ho_later(t, queue->now - carrier->slot + 1));

    if (ho_timer_running(&clock->timer.timer) && clock->slot <= slot)
        return;
    clock->slot = slot;
    ho_timer_at(queue, &clock->timer.timer, (slot + 1) * carrier->slot, HO_PHASE_SLOT);
}

void ho_link_wake(struct ho_mac_link *link, enum ho_direction direction, ho_time t)
{
    struct ho_mac_way *way = &link->ways[direction];
    struct ho_slot_clock *clock = &link->cell->clocks[direction];

    if (t >= way->wake_at)
        return;
    way->wake_at = t;
    if (!way->position) {
        HO_PUSH(link->cell->mac->queue->scope, clock->links, link);
        way->position = clock->links.count;
    }
    await_slot(clock, t);
}

void ho_link_unlist(struct ho_mac_link *link, enum ho_direction direction)
{
    struct ho_mac_way *way = &link->ways[direction];
    struct ho_slot_clock *clock = &link->cell->clocks[direction];

    if (!way->position)
        return;

    struct ho_mac_link *last = clock->links.at[--clock->links.count];

    clock->links.at[way->position - 1] = last;
    last->ways[direction].position = way->position;
    way->position = 0;
}

/* Drops the channels that have nothing more to come, and notes when the link next has anything to
 * do. */
HO_INLINE void plan_next(struct ho_mac_link *link, enum ho_direction direction, ho_time not_before)
{
    struct ho_mac_way *way = &link->ways[direction];
    ho_time next = HO_NEVER;
    int64_t bytes = 0;

    for (struct ho_logical_channel **place = ho_link_channels(link, direction), *channel;
         (channel = *place);) {
        next = ho_earlier(next, channel->changes_at);
        bytes += channel->bytes;
        channel->listed = channel->bytes || channel->changes_at < HO_NEVER;
        if (channel->listed)
            place = &channel->next;
        else
            *place = channel->next;
    }
    if (direction == HO_UPLINK)
        next = ho_earlier(next, ho_uplink_next_change(link, bytes > 0));
    else if (bytes)
        next = 0;
    if (direction == HO_DOWNLINK && link->claim)
        link->claim->backlog_bits = 8 * (float)bytes;
    next = ho_later(next, not_before);
    way->wake_at = way->failed ? ho_earlier(next, way->failed->due) : next;
}

/* What is left of the averages: near enough exp(-x), and quicker. */
static inline float decay(const struct ho_mac_way *way, ho_time start)
{
    float x = (float)(start - way->served) * (1 / AVERAGE_NS);

    return x < 20 ? 1 / (1 + x + x * x * (0.5F + x * (1.0F / 6))) : 0;
}

/* Fluids take no slots. Beside them, a UE's packets keep to the share of airtime that it could
 * claim. */
static bool yields_to_fluids(const struct ho_mac_link *link, ho_time start)
{
    const struct ho_mac_way *way = &link->ways[HO_DOWNLINK];

    return link->claim && link->cell->airtime.has_fluids &&
           way->average_airtime * decay(way, start) * link->claim->link->alone_mbps >
               link->claim->mbps;
}

/* Moves the request on to the UE's next priority. Padding fills what the cell grants beyond the
 * last. */
HO_INLINE void request_next(struct ho_grant *grant, struct ho_request *request,
                            enum ho_direction direction)
{
    struct ho_logical_channel *channel = grant->unserved;

    while (channel && !channel->bytes)
        channel = channel->next;
    request->priority = channel ? channel->priority : HO_DATA_PRIORITY;
    request->deadline = channel ? channel->deadline : request->served;
    request->bytes = 0;
    for (; channel && (channel->priority == request->priority || !channel->bytes);
         channel = channel->next) {
        request->bytes += channel->bytes;
        request->deadline =
            channel->bytes ? ho_earlier(request->deadline, channel->deadline) : request->deadline;
    }
    grant->unserved = channel;
    if (request->bytes > grant->most_bytes - grant->wanted || !channel)
        request->bytes = grant->most_bytes - grant->wanted;
}

/* Returns whether the link asks for the slot. If not, it has planned its next. */
HO_INLINE bool make_request(struct ho_slot_clock *clock, struct ho_grant *grant,
                            struct ho_request *request, int symbols)
{
    struct ho_mac_link *link = grant->link;
    const struct ho_mac_link *primary = link->primary;
    enum ho_direction direction = clock->direction;
    struct ho_mac_way *way = &link->ways[direction];
    const struct ho_carrier *carrier = cell_of(clock)->carrier;
    ho_time start = clock->slot * carrier->slot, end = start + carrier->slot, retry = end;

    if (start < primary->paused_until && end > primary->paused_from) {
        way->wake_at = primary->paused_until;
        return false;
    }
    *request = (struct ho_request){ .ue = link->phy->ue, .served = way->served };
    if (way->failed && way->failed->due <= start && way->failed->symbols <= symbols) {
        grant->again = way->failed;
        request->priority = -1;
        request->bytes = grant->again->bytes;
        return true;
    }

    bool yields = direction == HO_DOWNLINK && yields_to_fluids(link, start);

    for (struct ho_logical_channel *channel = *ho_link_channels(link, direction); channel;
         channel = channel->next) {
        if (channel->changes_at <= start)
            channel->up->refresh(channel, start);
        grant->most_bytes += yields && channel->priority >= HO_DATA_PRIORITY ? 0 : channel->bytes;
    }
    if (direction == HO_UPLINK)
        grant->most_bytes = ho_uplink_known_bytes(link, clock->slot, grant->most_bytes);
    else if (grant->most_bytes && start >= primary->awake_until &&
             (retry = ho_later(ho_drx_next_awake(primary, start), start)) > start)
        grant->most_bytes = 0;
    if (grant->most_bytes && ho_choose_format(grant, direction, start, symbols)) {
        grant->unserved = *ho_link_channels(link, direction);
        request_next(grant, request, direction);
        return true;
    }
    if (grant->most_bytes && direction == HO_UPLINK)
        ho_uplink_miss_grant(link);
    else if (grant->most_bytes) /* out of range, until the next CQI or sample at least */
        retry = link->next_cqi ? link->next_cqi : ho_next_sample(cell_of(clock)->mac->scenario);
    plan_next(link, direction, ho_later(retry, end));
    return false;
}

HO_INLINE int gather_requests(struct ho_slot_clock *clock, ho_time start, int symbols)
{
    struct ho_mac *mac = cell_of(clock)->mac;
    struct ho_slot_space *space = cell_of(clock)->space;
    int count = 0;

    while (space->grants.count < clock->links.count) {
        HO_PUSH(mac->queue->scope, space->grants, (struct ho_grant){ 0 });
        HO_PUSH(mac->queue->scope, space->requests, (struct ho_request){ 0 });
        HO_PUSH(mac->queue->scope, space->heap, NULL);
    }
    HO_EACH (link, clock->links)
        if ((*link)->ways[clock->direction].wake_at <= start) {
            space->grants.at[count] = (struct ho_grant){ .link = *link };
            count +=
                make_request(clock, &space->grants.at[count], &space->requests.at[count], symbols);
        }
    return count;
}

HO_INLINE void rank(struct ho_slot_clock *clock, ho_time start, int count)
{
    struct ho_mac *mac = cell_of(clock)->mac;
    struct ho_slot_space *space = cell_of(clock)->space;
    const struct ho_carrier *carrier = cell_of(clock)->carrier;
    const struct ho_scheduler_model *model = ho_module_of(carrier->scheduler);
    float mbps_per_byte = 8e3F * (float)carrier->resource_blocks / (float)carrier->slot;

    for (int i = 0; i < count; i++) {
        const struct ho_grant *grant = &space->grants.at[i];
        const struct ho_mac_way *way = &grant->link->ways[clock->direction];

        space->requests.at[i].rate_mbps =
            mbps_per_byte * (grant->again ? (float)grant->again->bytes / (float)grant->again->blocks
                                          : grant->block_bytes);
        space->requests.at[i].average_mbps = way->average_mbps * decay(way, start);
    }
    model->rank(carrier->scheduler,
                &(struct ho_slot){ start, cell_of(clock)->config->object.id, clock->direction },
                space->requests.at, count);
    for (int i = 0; ho_has_plugins(mac->scenario) && i < count; i++)
        if (isnan(space->requests.at[i].metric))
            ho_refuse_value(mac->scenario, carrier->scheduler, "a metric", space->requests.at[i].ue,
                            start);
}

static bool goes_before(const struct ho_request *a, const struct ho_request *b)
{
    if (a->priority != b->priority)
        return a->priority < b->priority;
    return a->metric != b->metric ? a->metric > b->metric : a->ue < b->ue;
}

/* The requests are a heap with the first to be served on top, but for the one at `at`. */
HO_INLINE void sink(struct ho_request **heap, int count, int at)
{
    struct ho_request *request = heap[at];

    for (int child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && goes_before(heap[child + 1], heap[child]);
        if (!goes_before(heap[child], request))
            break;
        heap[at] = heap[child];
    }
    heap[at] = request;
}

/* The fewest blocks that carry what the grant wants, up to `most`. */
HO_INLINE int blocks_for(const struct ho_grant *grant, enum ho_direction direction, int symbols,
                         int most)
{
    int blocks = (int)ho_minf(ho_maxf((float)grant->wanted / grant->block_bytes, 1), (float)most);

    while (blocks < most && ho_grant_bytes(grant, direction, blocks, symbols) < grant->wanted)
        blocks++;
    return blocks;
}

/* A UE's urgent data wins it only the blocks that this needs; the rest competes again. Returns the
 * blocks in use. */
HO_INLINE int allocate(struct ho_slot_clock *clock, int count, int symbols)
{
    const struct ho_slot_space *space = cell_of(clock)->space;
    int all = cell_of(clock)->carrier->resource_blocks, left = all;
    struct ho_request **heap = space->heap.at;

    for (int i = 0; i < count; i++)
        heap[i] = &space->requests.at[i];
    for (int at = count / 2 - 1; at >= 0; at--)
        sink(heap, count, at);
    while (left && count) {
        struct ho_request *best = heap[0];
        struct ho_grant *grant = &space->grants.at[best - space->requests.at];

        left += grant->blocks;
        if (grant->again) {
            grant->blocks = grant->again->blocks <= left ? grant->again->blocks : 0;
            best->bytes = 0;
        } else {
            grant->wanted += best->bytes;
            grant->blocks = blocks_for(grant, clock->direction, symbols,
                                       left < grant->most_blocks ? left : grant->most_blocks);
            grant->urgent_blocks =
                best->priority < HO_DATA_PRIORITY ? grant->blocks : grant->urgent_blocks;
            request_next(grant, best, clock->direction);
        }
        left -= grant->blocks;
        if (best->bytes <= 0)
            heap[0] = heap[--count];
        if (left)
            sink(heap, count, 0);
    }
    return all - left;
}

HO_INLINE void charge(struct ho_slot_clock *clock, const struct ho_grant *grant, ho_time start,
                      int symbols)
{
    const struct ho_carrier *carrier = cell_of(clock)->carrier;
    struct ho_mac_way *way = &grant->link->ways[clock->direction];
    float kept = decay(way, start), bytes = grant->again
                                                ? (float)grant->again->bytes
                                                : grant->block_bytes * (float)grant->blocks;
    float airtime_ns = (float)(carrier->slot * grant->blocks * symbols) /
                       ((float)(carrier->resource_blocks * HO_DATA_SYMBOLS) *
                        carrier->frame->share[clock->direction]);

    way->average_mbps = kept * way->average_mbps + 8e3F / AVERAGE_NS * bytes;
    way->average_airtime = kept * way->average_airtime + airtime_ns / AVERAGE_NS;
    way->served = start;
    clock->used_ns += airtime_ns;
    if (clock->direction == HO_DOWNLINK && grant->link->claim) {
        grant->link->claim->slots_ns += airtime_ns;
        grant->link->claim->urgent_ns +=
            airtime_ns * (float)grant->urgent_blocks / (float)grant->blocks;
    }
}

/* No scheduler weighs thousands of UEs in every slot. Where a crowd of them is passed over, they
 * compete again in turns, or as soon as they have new data. Urgent ones do so only if they are a
 * crowd themselves, and signalling and retransmissions never. */
static void take_turns(struct ho_slot_clock *clock, int count)
{
    const struct ho_slot_space *space = cell_of(clock)->space;
    int64_t period = 1 + clock->links.count / (2 * CROWD), next = clock->slot + 1;
    int passed_over = 0, urgent = 0;

    for (int i = 0; i < count; i++) {
        passed_over += !space->grants.at[i].blocks;
        urgent += !space->grants.at[i].blocks && space->requests.at[i].priority < HO_DATA_PRIORITY;
    }
    for (int i = 0; i < count; i++) {
        const struct ho_request *request = &space->requests.at[i];
        struct ho_mac_way *way = &space->grants.at[i].link->ways[clock->direction];
        ho_time turn = (next + (period - (next + request->ue) % period) % period) *
                       cell_of(clock)->carrier->slot;

        if (space->grants.at[i].blocks || way->failed ||
            request->priority <= HO_SIGNALLING_PRIORITY ||
            (request->priority < HO_DATA_PRIORITY ? urgent : passed_over) <= CROWD)
            continue;
        for (const struct ho_logical_channel *channel =
                 *ho_link_channels(space->grants.at[i].link, clock->direction);
             channel; channel = channel->next)
            turn = ho_earlier(turn, channel->bytes ? HO_NEVER : channel->changes_at);
        way->wake_at = turn;
    }
}

HO_VECTOR void ho_run_slot(struct ho_slot_timer *timer)
{
    struct ho_slot_clock *clock = HO_OWNER(timer, struct ho_slot_clock, timer);
    struct ho_mac *mac = cell_of(clock)->mac;
    struct ho_slot_space *space = cell_of(clock)->space;
    const struct ho_carrier *carrier = cell_of(clock)->carrier;
    enum ho_direction direction = clock->direction;
    ho_time start = clock->slot * carrier->slot, next = HO_NEVER;
    int symbols = ho_slot_symbols(carrier->frame, direction, clock->slot);
    int count = gather_requests(clock, start, symbols);

    if (count > 1)
        rank(clock, start, count);

    int used = allocate(clock, count, symbols);

    if (used && direction == HO_DOWNLINK && carrier->interference == HO_INTERFERENCE_LOAD)
        mac->slot_activity[cell_of(clock)->config->object.id] =
            ho_maxf(ho_minf(cell_of(clock)->airtime.fluid_load +
                                (float)used / (float)carrier->resource_blocks,
                            1),
                    (float)carrier->min_load);
    for (struct ho_grant *grant = space->grants.at; grant < space->grants.at + count; grant++)
        if (grant->blocks) {
            charge(clock, grant, start, symbols);
            ho_transmit(grant, direction, symbols);
            plan_next(grant->link, direction, start + carrier->slot);
        } else if (direction == HO_DOWNLINK && grant->link->claim)
            grant->link->claim->backlog_bits = 8 * (float)grant->most_bytes;
    if (count > CROWD)
        take_turns(clock, count);
    for (int i = clock->links.count - 1; i >= 0; i--) {
        ho_time wake_at = clock->links.at[i]->ways[direction].wake_at;

        next = ho_earlier(next, wake_at);
        if (wake_at >= HO_NEVER)
            ho_link_unlist(clock->links.at[i], direction);
    }
    await_slot(clock, next);
}

static void prefetch_link(const struct ho_mac_link *link, enum ho_direction direction, int round)
{
    if (!round) {
        ho_prefetch(link->phy, offsetof(struct ho_phy, links));
        ho_prefetch(link->claim, sizeof *link->claim + offsetof(struct ho_link, beams));
    } else if (round == 1 && link->claim && direction == HO_DOWNLINK)
        ho_link_prefetch_past(link->claim->link);
    else if (round == 1 && direction == HO_UPLINK) {
        ho_phy_prefetch_levels(link->phy);
        ho_prefetch(link->phy->tracked.cells, HO_LANES * sizeof *link->phy->tracked.cells);
        __builtin_prefetch(HO_RING_AT(link->reports, link->reports.first));
    }

    const struct ho_logical_channel *first = *ho_link_channels(link, direction);

    if (first && round)
        first->up->prefetch(first, round - 1);
    else
        ho_prefetch(first, 5 * sizeof(ho_lanes));
}

void ho_prefetch_slot(const struct ho_slot_clock *clock, int round)
{
    if (!round) {
        ho_prefetch(cell_of(clock), offsetof(struct ho_mac_cell, airtime.served));
        __builtin_prefetch(clock->links.at);
        return;
    }

    ho_time start = round > 1 ? clock->slot * cell_of(clock)->carrier->slot : 0;

    for (int i = 0; i < clock->links.count && i < CROWD; i++) {
        const struct ho_mac_link *link = clock->links.at[i];

        if (round == 1)
            ho_prefetch(link, offsetof(struct ho_mac_link, access));
        else if (link->ways[clock->direction].wake_at <= start)
            prefetch_link(link, clock->direction, round - 2);
    }
}
