#include "models/traffic/forwarding.h"

#include "models/traffic/cell_groups.h"
#include "models/traffic/fluids.h"
#include "models/traffic/signalling_bearer.h"

static const enum ho_retention nothing[] = { HO_KEEP_NOTHING, HO_KEEP_NOTHING };
static const enum ho_retention everything[] = { HO_KEEP_UNACKNOWLEDGED, HO_KEEP_UNACKNOWLEDGED };

static void drop_all(struct ho_radio_bearer *bearer, const char *fate)
{
    for (int direction = 0; direction < HO_DIRECTIONS; direction++)
        ho_pdcp_drop_all(&bearer->pdcp[direction], fate);
}

ho_time ho_processing_time(const struct ho_core_network *core, const struct ho_carrier *carrier,
                           enum ho_direction direction)
{
    double ms = core->downlink->processing_ms;

    if (direction == HO_UPLINK && !isnan(core->mac->uplink->processing_ms))
        ms = core->mac->uplink->processing_ms;
    return isnan(ms) ? carrier->frame->processing : ho_ms(ms);
}

static void connect(struct ho_user_plane *plane, struct ho_radio_bearer *bearer,
                    struct ho_mac_link *link, bool carry_over)
{
    const struct ho_carrier *carrier = link->cell->config->carrier;

    for (int direction = 0; direction < HO_DIRECTIONS; direction++)
        plane->processing[direction] = ho_processing_time(plane->core, carrier, direction);
    bearer->rlc_config[HO_DOWNLINK].processing =
        plane->processing[HO_DOWNLINK] -
        (plane->core->downlink->slot_alignment ? 0 : carrier->slot - 1);
    ho_bearer_connect(bearer, link, plane->core->status_reports, carry_over);
}

static void connect_all(struct ho_user_plane *plane, bool carry_over)
{
    connect(plane, &plane->l2->srb, plane->l2->serving, carry_over);
    HO_EACH_WITH_BEARER (flow, plane)
        if (flow->bearer->type != HO_SCG_BEARER || !plane->groups || !plane->groups->has_scg)
            connect(plane, flow->bearer, plane->l2->serving, carry_over);
}

/* With NULL for the link, of RLC entities that are suspended. */
static void disconnect_all(struct ho_user_plane *plane, struct ho_mac_link *link,
                           const enum ho_retention *retention, const char *fate)
{
    if (link && !link->cell)
        return;
    ho_bearer_disconnect(&plane->l2->srb, link, nothing, fate);
    HO_EACH_WITH_BEARER (flow, plane)
        ho_bearer_disconnect(flow->bearer, link, retention, fate);
    if (link)
        ho_mac_link_close(link);
}

/* The block that carried the completion also had a buffer status report for the data bearers, so
 * they need no scheduling request (TS 38.321, 5.4.5). */
static void report_buffers(struct ho_user_plane *plane)
{
    ho_time end = ho_plane_now(plane) - plane->processing[HO_UPLINK];
    int64_t bytes = 0;

    HO_EACH_WITH_BEARER (flow, plane)
        bytes +=
            ho_pdcp_data_volume(&flow->bearer->pdcp[HO_UPLINK], end - plane->cell->carrier->slot);
    if (bytes)
        ho_mac_link_report(plane->l2->serving, end, bytes);
}

static void open_serving(struct ho_user_plane *plane)
{
    struct ho_l2 *l2 = plane->l2;
    struct ho_mac_link *last = l2->serving;
    bool carry_over = l2->suspended_for;

    if (l2->other->cell) { /* the UE has reached the cell through it */
        l2->serving = l2->other;
        l2->other = last;
        l2->other_is_source = last->cell;
        if (!l2->other_is_source) /* in DAPS the uplink has moved already */
            report_buffers(plane);
    } else {
        ho_mac_link_open(plane->core->mac, l2->serving, plane->cell);
        ho_mac_link_synchronise(l2->serving, HO_NEVER);
    }
    l2->serving->claim = plane->claim;
    l2->suspended_for = NULL;
    connect_all(plane, carry_over);
}

struct ho_l2 *ho_plane_l2(struct ho_user_plane *plane)
{
    if (plane->l2)
        return plane->l2;

    struct ho_sim *sim = plane->core->scenario->sim;
    struct ho_l2 *l2 = plane->l2 = ho_alloc_aligned(&sim->scope, sizeof *l2);

    for (int i = 0; i < HO_COUNT(l2->links); i++)
        l2->links[i] =
            (struct ho_mac_link){ .phy = plane->claim->link->phy,
                                  .most_dbm = (float)plane->ue->power_dbm,
                                  .rng = ho_run_rng(sim, "mac", plane->ue->object.id, i) };
    l2->serving = &l2->links[0];
    l2->other = &l2->links[1];
    ho_srb_init(plane, &l2->srb);
    if (plane->claim->link->cell && plane->resumed < HO_NEVER)
        open_serving(plane);
    return l2;
}

void ho_plane_attach(struct ho_user_plane *plane)
{
    plane->cell = plane->claim->link->cell;
    plane->resumed = ho_plane_now(plane);
    HO_EACH_WITH_BEARER (flow, plane) {
        flow->bearer->pdcp[HO_UPLINK].refusal = NULL;
        if (plane->late_forwarding)
            flow->bearer->pdcp[HO_DOWNLINK].held_until = plane->resumed + 2 * plane->trip;
    }
    if (plane->l2)
        open_serving(plane);
}

static void publish_totals(struct ho_user_plane *plane)
{
    bool has_packets = false;

    HO_EACH_WITH_BEARER (flow, plane) {
        has_packets |= flow->direction == HO_DOWNLINK && !flow->model->fluid;
        ho_stall_close(flow);
    }
    if (plane->transfer.ue && has_packets)
        ho_publish(ho_outlet(&plane->core->scenario->sim->bus, &ho_transfer_topic),
                   &plane->transfer);
}

static void start_totals(struct ho_user_plane *plane, const struct ho_departure *departure)
{
    ho_time now = ho_plane_now(plane);

    plane->transfer = (struct ho_transfer_record){ .ue = plane->ue->object.id,
                                                   .left_ms = ho_to_ms(now),
                                                   .first_packet_ms = NAN };
    HO_EACH_WITH_BEARER (flow, plane)
        if (!flow->model->fluid && now < flow->stop)
            ho_stall_open(flow, departure->attempt, departure->failure_ms);
}

static void leave_link(struct ho_user_plane *plane, const struct ho_departure *departure,
                       bool had_cell)
{
    struct ho_l2 *l2 = plane->l2;
    enum ho_retention retention[] = { HO_KEEP_UNACKNOWLEDGED,
                                      had_cell ? HO_KEEP_UNACKNOWLEDGED : HO_KEEP_NOTHING };

    if (departure->forwarding == HO_FORWARD_NONE || departure->forwarding == HO_FORWARD_SEAMLESS)
        retention[HO_DOWNLINK] =
            departure->forwarding == HO_FORWARD_NONE ? HO_KEEP_NOTHING : HO_KEEP_UNSENT;
    if (l2->other_is_source)
        ho_plane_close_other(plane);
    l2->serving->claim = NULL;
    l2->suspended_for = departure->keeps_rlc_for;
    if (l2->suspended_for) {
        HO_EACH_WITH_BEARER (flow, plane)
            ho_bearer_suspend(flow->bearer, l2->serving);
    }
    if (!departure->keeps_source)
        disconnect_all(plane, l2->serving, retention, departure->fate);
    HO_EACH_WITH_BEARER (flow, plane) {
        struct ho_pdcp *down = &flow->bearer->pdcp[HO_DOWNLINK];

        if (!had_cell) {
            drop_all(flow->bearer, departure->fate);
            flow->bearer->pdcp[HO_UPLINK].refusal = departure->fate;
        } else if (flow->direction == HO_DOWNLINK && !flow->model->fluid && !l2->suspended_for)
            plane->transfer.forwarded += ho_pdcp_outstanding(down);
        down->forwarding = plane->trip;
        down->refusal = plane->unforwarded ? departure->fate : NULL;
    }
}

void ho_plane_detach(struct ho_user_plane *plane, const struct ho_departure *departure)
{
    bool had_cell = plane->claim->link->cell;

    ho_user_plane_settle(plane);
    if (had_cell) {
        publish_totals(plane);
        start_totals(plane, departure);
    }
    plane->resumed = HO_NEVER;
    plane->detoured =
        !departure->keeps_rlc_for; /* within a site the core network notices nothing */
    plane->unforwarded = plane->detoured && departure->forwarding == HO_FORWARD_NONE;
    plane->trip = plane->detoured ? departure->trip : 0;
    plane->late_forwarding = departure->late;
    if (plane->unforwarded)
        ho_fluids_drop_all(plane);
    if (plane->l2)
        leave_link(plane, departure, had_cell);
}

/* The target holds fresh packets until the end marker has come through the source, behind the last
 * forwarded one. */
void ho_plane_switch_path(struct ho_user_plane *plane)
{
    ho_user_plane_settle(plane);
    HO_EACH_WITH_BEARER (flow, plane) {
        struct ho_pdcp *down = &flow->bearer->pdcp[HO_DOWNLINK];

        if (down->forwarding && !plane->unforwarded)
            down->held_until =
                ho_later(down->held_until, ho_plane_now(plane) + plane->core->downlink->core +
                                               down->forwarding + down->rlc_config->processing);
        down->forwarding = 0;
        down->refusal = NULL;
    }
    plane->detoured = plane->late_forwarding = false;
}

struct ho_mac_link *ho_plane_open_target(struct ho_user_plane *plane, const struct ho_cell *target)
{
    struct ho_l2 *l2 = ho_plane_l2(plane);

    if (l2->other_is_source)
        ho_plane_close_other(plane);
    ho_mac_link_open(plane->core->mac, l2->other, target);
    ho_bearer_disconnect(&l2->srb, l2->serving, nothing, "handover");
    connect(plane, &l2->srb, l2->other, false);
    return l2->other;
}

void ho_plane_move_uplink(struct ho_user_plane *plane)
{
    HO_EACH_WITH_BEARER (flow, plane)
        if (flow->direction == HO_UPLINK) {
            /* In this order PDCP is not re-established, so UM keeps what is in flight. */
            connect(plane, flow->bearer, plane->l2->other, false);
            ho_bearer_disconnect(flow->bearer, plane->l2->serving, everything, "handover");
        }
}

void ho_plane_close_other(struct ho_user_plane *plane)
{
    struct ho_l2 *l2 = plane->l2;

    if (!l2)
        return;
    disconnect_all(plane, l2->other, everything, "handover");
    if (l2->suspended_for)
        disconnect_all(plane, NULL, everything, "handover");
    l2->suspended_for = NULL;
    l2->other_is_source = false;
    if (l2->serving->cell)
        connect_all(plane, false);
}

void ho_plane_release(struct ho_user_plane *plane, const char *fate)
{
    if (fate) {
        ho_fluids_drop_all(plane);
        HO_EACH_WITH_BEARER (flow, plane)
            drop_all(flow->bearer, fate);
    }
    for (int i = 0; plane->l2 && i < 3; i++)
        disconnect_all(plane, i < 2 ? &plane->l2->links[i] : NULL, nothing, "departure");
    publish_totals(plane);
}
