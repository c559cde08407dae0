#include "models/traffic/user_plane.h"

#include "models/traffic/application.h"
#include "models/traffic/cell_groups.h"
#include "models/traffic/fluids.h"
#include "models/traffic/forwarding.h"
#include "models/traffic/source.h"
#include "models/traffic/vicinity.h"

struct ho_downlink_rates ho_plane_rates(const struct ho_user_plane *plane)
{
    return plane->groups ? ho_groups_rates(plane) : ho_claim_rates(plane->claim);
}

void ho_user_plane_settle(struct ho_user_plane *plane)
{
    const struct ho_link *link = plane->claim->link;
    struct ho_link_totals *totals = &plane->totals;
    ho_time from = plane->settled, now = ho_plane_now(plane), span = now - from;
    struct ho_downlink_rates rates = ho_plane_rates(plane);

    plane->settled = now;
    if (!(rates.alone_mbps > 0)) {
        totals->no_data += span;
        plane->no_data += span;
    } else if (span && plane->in_sync)
        plane->no_data = 0;
    if (link->cell) {
        totals->connected += span;
        totals->gaps += plane->paused ? span : 0;
        totals->outage += link->sinr_db < plane->core->link_failure->outage_db ? span : 0;
        totals->mbps_ns += plane->paused ? 0 : rates.mbps * (double)span;
        if (link->sinr > 0) {
            totals->heard += span;
            totals->sinr_db_ns += link->sinr_db * (double)span;
        }
    } else if (plane->lost)
        totals->outage += span;
    if (plane->fluid_count)
        ho_fluids_serve(plane, from, plane->paused ? 0 : rates.fluid_mbps);
}

static void pause_link(struct ho_mac_link *link, ho_time now, ho_time until)
{
    if (ho_mac_link_is_suspended(link))
        return;
    link->paused_from = until > now ? now : link->paused_from;
    link->paused_until = until > now ? until : ho_earlier(link->paused_until, until);
}

void ho_user_plane_pause(struct ho_user_plane *plane, ho_time until)
{
    ho_user_plane_settle(plane);
    plane->paused = until > ho_plane_now(plane);
    if (plane->l2)
        pause_link(plane->l2->serving, ho_plane_now(plane), until);
    if (plane->groups)
        pause_link(ho_scg_link(plane->groups), ho_plane_now(plane), until);
}

void ho_user_plane_open(struct ho_user_plane *plane)
{
    plane->flow_count = plane->ue->traffic.count;
    if (plane->flow_count)
        plane->flows = ho_alloc_aligned(ho_plane_queue(plane)->scope,
                                        plane->flow_count * sizeof *plane->flows);
    for (int i = 0; i < plane->flow_count; i++) {
        ho_source_open(plane, &plane->flows[i], plane->ue->traffic.at[i]);
        if (plane->flows[i].bearer)
            ho_plane_l2(plane);
    }
}

void ho_user_plane_close(struct ho_user_plane *plane, bool departed)
{
    for (int i = 0; i < plane->flow_count; i++) {
        struct ho_flow *flow = &plane->flows[i];

        ho_timer_stop(&flow->timer);
        if (flow->model->application)
            ho_application_close(flow);
        for (int direction = 0; flow->bearer && !departed && direction < HO_DIRECTIONS; direction++)
            ho_pdcp_close(&flow->bearer->pdcp[direction]);
    }
    ho_plane_release(plane, departed ? "departure" : NULL);
    plane->fluid_count = 0;
}

void ho_user_plane_restart_totals(struct ho_user_plane *plane)
{
    ho_user_plane_settle(plane);
    plane->counted_from = ho_plane_now(plane);
    plane->totals = (struct ho_link_totals){ 0 };
    for (int i = 0; i < plane->flow_count; i++)
        ho_flow_restart_totals(&plane->flows[i]);
    ho_vicinity_restart(plane);
}
