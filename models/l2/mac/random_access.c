#include "models/l2/mac/slot.h"

HO_PARAMS_OF(struct ho_random_access_settings, HO_RANDOM_ACCESS_PARAMS);

enum {
    PREAMBLE_BLOCKS = 6,
    RESPONSES_A_SLOT = 8,
    MOST_BACKOFF_MS = 1920,
    LTE_RESPONSE_TO_MSG3 = 6
};

static const params *settings(const struct ho_mac_link *link)
{
    return link->cell->mac->random_access;
}

static void start_timer(struct ho_mac_link *link, ho_time at, void (*fire)(struct ho_timer *))
{
    link->access.timer.fire = fire;
    ho_timer_at(link->cell->mac->queue, &link->access.timer, at, HO_PHASE_TIMER);
}

static struct ho_mac_link *link_of(struct ho_timer *timer)
{
    return HO_OWNER(timer, struct ho_mac_link, access.timer);
}

void ho_random_access_stop(struct ho_mac_link *link)
{
    struct ho_random_access *access = &link->access;
    struct ho_occasions *occasions = &link->cell->occasions;

    for (int i = 0; access->occasion && i < occasions->waiting.count; i++)
        if (occasions->waiting.at[i] == link)
            occasions->waiting.at[i] = occasions->waiting.at[--occasions->waiting.count];
    if (access->purpose != HO_NO_ACCESS)
        --*(access->dedicated ? &occasions->dedicated : &occasions->contending);
    *access = (struct ho_random_access){ 0 };
}

/* The response grants Msg3: in LTE six subframes on, and in NR after N1 + N2 symbols and 0.5 ms. */
static void receive_response(struct ho_timer *timer)
{
    struct ho_mac_link *link = link_of(timer);
    const struct ho_carrier *carrier = link->carrier;
    struct ho_random_access access = link->access;
    ho_time wait = carrier->rat == HO_LTE ? (LTE_RESPONSE_TO_MSG3 - 1) * carrier->slot
                                          : 2 * carrier->frame->processing + ho_ms(0.5);

    ho_random_access_stop(link);
    ho_mac_link_synchronise(link, link->cell->mac->queue->now + wait);
    if (access.purpose == HO_ACCESS_FOR_HANDOVER)
        link->cell->mac->up->response(link, !access.dedicated);
}

/* So that about as many UEs come to an occasion as it has preambles, at which most get through. */
static ho_time backoff(struct ho_mac_link *link)
{
    const params *p = settings(link);
    int excess = link->cell->occasions.contending - p->preambles;
    double most_ms = isnan(p->backoff_ms)
                         ? fmin(2 * p->period_ms * fmax(excess, 0) / p->preambles, MOST_BACKOFF_MS)
                         : p->backoff_ms;

    return link->access.dedicated ? 0 : ho_ms(most_ms * ho_uniform(&link->rng));
}

static void choose_occasion(struct ho_mac_link *link);

static void try_again(struct ho_timer *timer)
{
    choose_occasion(link_of(timer));
}

/* UEs that chose one preamble send Msg3 on the same grant, so none of them gets through. */
static void await_response(struct ho_timer *timer)
{
    struct ho_mac_link *link = link_of(timer);
    struct ho_random_access *access = &link->access;
    struct ho_mac *mac = link->cell->mac;
    const struct ho_carrier *carrier = link->carrier;
    ho_time now = mac->queue->now,
            window = now + (carrier->frame->cell_reaction - 1) * carrier->slot;
    ho_time response = (ho_slot_from(carrier, HO_DOWNLINK,
                                     window + access->turn / RESPONSES_A_SLOT * carrier->slot) +
                        1) *
                       carrier->slot;
    bool heard = access->turn >= 0,
         answered = heard && !ho_is_missed(link, ho_downlink_sinr_db(link));
    const char *outcome = heard ? "unanswered" : "unheard";

    if (answered)
        outcome = access->collided ? "collided" : "answered";
    if (answered && !access->collided)
        start_timer(link, response, receive_response);
    else
        start_timer(link,
                    (answered ? response + ho_ms(settings(link)->contention_ms)
                              : window + ho_ms(settings(link)->window_ms)) +
                        backoff(link),
                    try_again);
    ho_publish(mac->preambles, &(struct ho_preamble_record){
                                   ho_to_ms(now), link->phy->ue, link->cell->config->object.id,
                                   access->sent, access->dedicated, access->power_dbm, outcome });
    if (heard && access->purpose == HO_ACCESS_FOR_HANDOVER)
        mac->up->preamble(link);
}

static bool is_heard(struct ho_mac_link *link)
{
    const params *p = settings(link);
    float most_dbm = link->most_dbm;
    struct ho_uplink_budget budget =
        ho_uplink_budget(link->cell->mac->uplink, link->phy, ho_link_index(link), most_dbm);

    link->access.power_dbm = ho_minf(
        (float)(p->target_dbm + p->ramp_db * link->access.sent++) + budget.loss_db, most_dbm);
    budget.antennas_db -= ho_to_db(2); /* the requirement is for two */
    return (link->cell->config->levels.count
                ? ho_downlink_sinr_db(link)
                : ho_uplink_sinr_db(&budget, link->access.power_dbm - ho_to_db(PREAMBLE_BLOCKS),
                                    link->cell->mean_interference_mw)) >= p->detection_db;
}

static void await_occasion(struct ho_mac_cell *cell);

static void end_occasion(struct ho_slot_timer *timer)
{
    struct ho_mac_cell *cell = timer->cell;
    int64_t slot = cell->mac->queue->now / cell->carrier->slot - 1;
    int chosen[64] = { 0 }, turns[64], responses = 0, later = 0;

    HO_EACH (link, cell->occasions.waiting) {
        struct ho_random_access *access = &(*link)->access;

        if (access->occasion - 1 > slot)
            continue;
        access->preamble = (int)(ho_uniform(&(*link)->rng) * cell->mac->random_access->preambles);
        if (!is_heard(*link))
            access->turn = -1;
        else if (access->dedicated)
            access->turn = responses++;
        else
            access->turn = chosen[access->preamble]++ ? turns[access->preamble]
                                                      : (turns[access->preamble] = responses++);
    }
    HO_EACH (link, cell->occasions.waiting) {
        struct ho_random_access *access = &(*link)->access;

        if (access->occasion - 1 > slot) {
            cell->occasions.waiting.at[later++] = *link;
            continue;
        }
        access->occasion = 0;
        access->collided = !access->dedicated && chosen[access->preamble] > 1;
        start_timer(*link, cell->mac->queue->now, await_response);
    }
    cell->occasions.waiting.count = later;
    if (later)
        await_occasion(cell);
}

static void await_occasion(struct ho_mac_cell *cell)
{
    cell->occasions.timer = ho_slot_timer(cell, end_occasion);
    ho_timer_at(cell->mac->queue, &cell->occasions.timer.timer,
                cell->occasions.waiting.at[0]->access.occasion * cell->carrier->slot,
                HO_PHASE_SLOT);
}

/* An occasion is the first uplink slot of a period. */
static void choose_occasion(struct ho_mac_link *link)
{
    struct ho_mac_cell *cell = link->cell;
    const struct ho_carrier *carrier = link->carrier;
    ho_time now = cell->mac->queue->now, period = ho_ms(settings(link)->period_ms);
    ho_time began = now - (now + cell->occasions.offset) % period;
    int64_t slot = began < 0 ? -1 : ho_slot_from(carrier, HO_UPLINK, began);

    if (link->access.sent == settings(link)->max_preambles &&
        link->access.purpose == HO_ACCESS_FOR_GRANT)
        ho_mac_link_fail(link, "random_access");
    if (slot * carrier->slot < now)
        slot = ho_slot_from(carrier, HO_UPLINK, began + period);
    link->access.occasion = slot + 1;
    HO_PUSH(cell->mac->queue->scope, cell->occasions.waiting, link);
    if (!ho_timer_running(&cell->occasions.timer.timer))
        await_occasion(cell);
}

void ho_random_access_start(struct ho_mac_link *link, enum ho_access_purpose purpose)
{
    struct ho_occasions *occasions = &link->cell->occasions;
    bool dedicated = purpose == HO_ACCESS_FOR_HANDOVER &&
                     occasions->dedicated < settings(link)->dedicated_preambles;

    link->access = (struct ho_random_access){ .purpose = purpose, .dedicated = dedicated };
    ++*(dedicated ? &occasions->dedicated : &occasions->contending);
    choose_occasion(link);
}

HO_MODULE(ho_module, random_access_module) = {
    HO_NAMED("random_access", NULL),
    .doc = "Random access: at a handover over the air, and when a UE's scheduling requests go "
           "unheard.",
    .role = HO_SECTION,
};
