#include "models/traffic/user_plane.h"

#include "models/traffic/vicinity.h"

void ho_user_plane_settle(struct ho_user_plane *plane)
{
    const struct ho_link *link = plane->claim->link;
    struct ho_link_totals *totals = &plane->totals;
    ho_time from = plane->settled, now = ho_plane_now(plane), span = now - from;
    float mbps = plane->paused ? 0 : plane->claim->mbps;

    plane->settled = now;
    if (!(link->alone_mbps > 0)) {
        totals->no_data += span;
        plane->no_data += span;
    } else if (span && plane->in_sync)
        plane->no_data = 0;
    if (link->cell) {
        totals->connected += span;
        totals->gaps += plane->paused ? span : 0;
        totals->outage += link->sinr_db < plane->core->link_failure->outage_db ? span : 0;
        totals->mbps_ns += mbps * (double)span;
        if (link->sinr > 0) {
            totals->heard += span;
            totals->sinr_db_ns += link->sinr_db * (double)span;
        }
    } else if (plane->lost)
        totals->outage += span;
    if (now >= plane->bearer.busy_from)
        ho_bearer_serve(plane, from, mbps);
}

void ho_user_plane_restart_totals(struct ho_user_plane *plane)
{
    ho_user_plane_settle(plane);
    plane->counted_from = ho_plane_now(plane);
    plane->totals = (struct ho_link_totals){ 0 };
    for (int i = 0; i < plane->bearer.flow_count; i++)
        ho_flow_restart_totals(&plane->bearer.flows[i]);
    ho_vicinity_restart(plane);
}
