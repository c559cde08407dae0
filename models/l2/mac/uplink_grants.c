/* How a cell learns of a UE's data: scheduling requests (SR), buffer status reports (BSR) and
 * configured grants (TS 38.321, 5.4.4, 5.4.5 and 5.8.2). Every transport block carries a report. */
#include "models/l2/mac/slot.h"

void ho_uplink_report(struct ho_mac_link *link, ho_time at, int64_t total)
{
    *HO_RING_ADD(link->cell->mac->queue->scope, link->reports) =
        (struct ho_buffer_report){ at, total };
    link->awake_until = ho_later(link->awake_until, at);
    ho_link_wake(link, HO_UPLINK, at);
}

/* What will have been granted, after a grant for which the cell has no report. */
static int64_t total_with_first_grant(const struct ho_mac_link *link)
{
    const struct ho_mac *mac = link->cell->mac;

    return link->granted + mac->uplink->first_grant_bytes + mac->header_bytes;
}

static void grant_first(struct ho_mac_link *link, ho_time at)
{
    ho_uplink_report(link, at, total_with_first_grant(link));
}

void ho_mac_link_synchronise(struct ho_mac_link *link, ho_time t)
{
    link->synchronised = true;
    link->requests = 0;
    if (t < HO_NEVER)
        grant_first(link, t);
    if (link->ways[HO_UPLINK].channels)
        ho_link_wake(link, HO_UPLINK, link->cell->mac->queue->now);
}

void ho_mac_link_report(struct ho_mac_link *link, ho_time end, int64_t bytes)
{
    const struct ho_carrier *carrier = link->carrier;
    int64_t slot = ho_slot_after_round_trip(carrier->frame, HO_UPLINK, end / carrier->slot - 1);

    ho_uplink_report(link, ho_later(slot * carrier->slot, link->cell->mac->queue->now),
                     link->granted + bytes);
}

/* The UE's first chance from that slot on. */
static int64_t next_occasion(const struct ho_mac_link *link, int64_t slot, double period_ms)
{
    const struct ho_carrier *carrier = link->carrier;
    int64_t period = ho_later(ho_ms(period_ms) / carrier->slot, 1);
    int64_t last = slot - (slot + link->offset) % period;
    int64_t occasion = last < 0 ? -1 : ho_next_slot(carrier->frame, HO_UPLINK, last);

    return occasion >= slot ? occasion : ho_next_slot(carrier->frame, HO_UPLINK, last + period);
}

/* A handover's target gives none until it serves the UE. */
static bool has_configured_grants(const struct ho_mac_link *link)
{
    return link->claim && link->synchronised &&
           !isnan(link->cell->mac->uplink->configured_grant_ms);
}

static int64_t next_configured_grant(const struct ho_mac_link *link, int64_t slot)
{
    return next_occasion(link, slot, link->cell->mac->uplink->configured_grant_ms);
}

static void request(struct ho_mac_link *link, int64_t slot)
{
    const struct ho_uplink *p = link->cell->mac->uplink;
    const struct ho_carrier *carrier = link->carrier;
    int64_t occasion = next_occasion(link, slot, p->sr_period_ms),
            granted = ho_slot_after_round_trip(carrier->frame, HO_UPLINK, occasion);
    int64_t configured =
        has_configured_grants(link) ? next_configured_grant(link, slot) : granted + 1;

    if (link->requests++ == p->sr_max_transmissions) {
        link->synchronised = false;
        ho_random_access_start(link, HO_ACCESS_FOR_GRANT);
    } else if (configured <= granted ||
               !ho_is_missed(link,
                             ho_link_uplink_sinr_db(link, 0, link->cell->mean_interference_mw)))
        grant_first(link, ho_earlier(configured, granted) * carrier->slot);
    else
        link->next_request = (occasion + 1) * carrier->slot;
}

/* The cell gives up on a UE that stays silent, which then has to ask again. */
void ho_uplink_miss_grant(struct ho_mac_link *link)
{
    enum { MOST_MISSED = 4 };

    if (++link->missed_grants % MOST_MISSED)
        return;
    link->granted = ho_later(link->granted, link->known.total);
    ho_harq_flush(link, HO_UPLINK);
}

static void take_reports(struct ho_mac_link *link, ho_time start)
{
    for (; link->reports.first < link->reports.end; link->reports.first++) {
        const struct ho_buffer_report *report = HO_RING_AT(link->reports, link->reports.first);

        if (report->at > start)
            break;
        if (report->total <= link->known.total)
            continue;
        if (link->known.total <= link->granted) /* otherwise it was granting, and no wait ends */
            link->known.at = report->at;
        link->known.total = report->total;
    }
}

/* Whether nothing that is under way will bring a grant. */
static bool must_request(const struct ho_mac_link *link)
{
    return link->synchronised && link->known.total <= link->granted &&
           link->reports.first == link->reports.end && !link->ways[HO_UPLINK].failed;
}

int64_t ho_uplink_known_bytes(struct ho_mac_link *link, int64_t slot, int64_t waiting_bytes)
{
    ho_time start = slot * link->carrier->slot;

    take_reports(link, start);
    if (waiting_bytes && must_request(link) && start >= link->next_request) {
        request(link, slot);
        take_reports(link, start);
    }
    if (waiting_bytes && link->known.total <= link->granted && has_configured_grants(link) &&
        next_configured_grant(link, slot) == slot) /* whatever else is under way */
        link->known = (struct ho_buffer_report){ start, total_with_first_grant(link) };
    if (!waiting_bytes) /* the UE skips a grant that it has nothing for */
        link->granted = ho_later(link->granted, link->known.total);
    return ho_later(link->known.total - link->granted, 0);
}

ho_time ho_uplink_next_change(const struct ho_mac_link *link, bool waiting)
{
    if (waiting && link->known.total > link->granted)
        return 0;

    ho_time slot = link->carrier->slot, next = HO_NEVER;

    if (waiting && has_configured_grants(link))
        next = next_configured_grant(link, link->cell->mac->queue->now / slot) * slot;
    if (link->reports.first < link->reports.end)
        return ho_earlier(next, HO_RING_AT(link->reports, link->reports.first)->at);
    return ho_earlier(next, waiting && must_request(link) ? link->next_request : HO_NEVER);
}
