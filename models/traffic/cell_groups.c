#include "models/traffic/cell_groups.h"

#include "models/traffic/fluids.h"
#include "models/traffic/forwarding.h"
#include "models/traffic/signalling_bearer.h"

static const enum ho_retention nothing[] = { HO_KEEP_NOTHING, HO_KEEP_NOTHING };
static const enum ho_retention everything[] = { HO_KEEP_UNACKNOWLEDGED, HO_KEEP_UNACKNOWLEDGED };

static const struct ho_dual_connectivity *settings(const struct ho_user_plane *plane)
{
    return plane->core->dual_connectivity;
}

void ho_groups_wire(struct ho_user_plane *plane, int count)
{
    struct ho_sim *sim = plane->core->scenario->sim;
    struct ho_cell_groups *groups = plane->groups = ho_alloc_aligned(&sim->scope, sizeof *groups);

    groups->count = count;
    groups->links = ho_alloc(&sim->scope, count * sizeof *groups->links);
    for (int i = 0; i < count; i++)
        groups->links[i].mac = (struct ho_mac_link){ .phy = plane->claim->link->phy,
                                                     .group = HO_SCG,
                                                     .rng = ho_run_rng(sim, "secondary mac",
                                                                       plane->ue->object.id, i) };
    groups->splits[HO_UPLINK] =
        (struct ho_flow_control){ .threshold_bytes = settings(plane)->uplink_split_bytes,
                                  .primary = settings(plane)->uplink_path,
                                  .direction = HO_UPLINK };
    ho_srb_init(plane, &groups->srb3);
}

/* Rates. */

/* The UE's serving cells in turn: the PCell is number -1. */
struct member {
    struct ho_claim *claim;
    enum ho_group group;
    bool usable, active; /* it is configured and has not failed; and it is not deactivated */
};

static inline struct member member(const struct ho_user_plane *plane, int number)
{
    const struct ho_secondary_link *link = number < 0 ? NULL : &plane->groups->links[number];
    struct ho_claim *claim = link ? link->claim : plane->claim;
    enum ho_group group = link ? link->mac.group : HO_MCG;
    bool usable = claim->cell && !(group == HO_MCG && plane->groups->mcg_failed);

    return (struct member){ claim, group, usable, usable && (!link || link->mac.cell) };
}

static inline bool carries_usual_bearer(const struct ho_user_plane *plane, enum ho_group group)
{
    enum ho_bearer_type type = plane->groups->has_scg ? settings(plane)->bearer : HO_MCG_BEARER;

    return type == HO_SPLIT_BEARER || (type == HO_SCG_BEARER) == (group == HO_SCG);
}

/* A deactivated SCell counts towards what the UE could get. */
struct ho_downlink_rates ho_groups_rates(const struct ho_user_plane *plane)
{
    struct ho_downlink_rates sum = { 0 };

    for (int i = -1; i < plane->groups->count; i++) {
        struct member m = member(plane, i);

        if (m.usable && carries_usual_bearer(plane, m.group)) {
            struct ho_downlink_rates rates = ho_claim_rates(m.claim);

            sum.alone_mbps += rates.alone_mbps;
            sum.mbps += rates.mbps;
            sum.fluid_mbps += m.active ? rates.fluid_mbps : 0;
        }
    }
    return sum;
}

static float fluid_weight(const struct ho_user_plane *plane, struct member m)
{
    return m.active && carries_usual_bearer(plane, m.group) ? m.claim->link->alone_mbps : 0;
}

void ho_groups_spread_fluids(struct ho_user_plane *plane)
{
    float total = 0, waiting_bits = 0;

    for (int i = 0; i < plane->flow_count; i++)
        waiting_bits += (float)plane->flows[i].waiting_bits;
    for (int i = -1; i < plane->groups->count; i++)
        total += fluid_weight(plane, member(plane, i));
    for (int i = -1; i < plane->groups->count; i++) {
        struct member m = member(plane, i);
        float share = total > 0 ? fluid_weight(plane, m) / total : (float)(i < 0);

        m.claim->offered_mbps = share > 0 ? share * ho_fluids_offered_mbps(plane) : 0;
        m.claim->fluid_bits = share * waiting_bits;
    }
}

void ho_groups_share_again(struct ho_user_plane *plane)
{
    if (!plane->fluid_count)
        return;
    ho_groups_spread_fluids(plane);
    for (int i = -1; i < plane->groups->count; i++) {
        struct ho_mac_cell *cell = member(plane, i).claim->cell;

        if (cell)
            ho_share_after(cell, 1 / (float)cell->airtime.served.count, false);
    }
}

/* Flow control. */

static struct ho_mac_link *primary_link(const struct ho_user_plane *plane, enum ho_group group)
{
    return group == HO_MCG ? plane->l2->serving : ho_scg_link(plane->groups);
}

static void learn_rates(struct ho_user_plane *plane)
{
    float *down_mbps = plane->groups->splits[HO_DOWNLINK].mbps;

    down_mbps[HO_MCG] = down_mbps[HO_SCG] = 0;
    for (int i = -1; i < plane->groups->count; i++) {
        struct member m = member(plane, i);

        down_mbps[m.group] += m.active ? m.claim->mbps : 0;
    }
    /* The UE knows only what it has been granted lately. */
    for (int group = 0; group < HO_GROUPS; group++)
        plane->groups->splits[HO_UPLINK].mbps[group] =
            down_mbps[group] > 0 ? 1 + primary_link(plane, group)->ways[HO_UPLINK].average_mbps : 0;
}

void ho_groups_control_flow(struct ho_user_plane *plane)
{
    struct ho_cell_groups *groups = plane->groups;
    const float *mbps = groups->splits[HO_DOWNLINK].mbps;
    const bool had_rate[] = { mbps[HO_MCG] > 0, mbps[HO_SCG] > 0 };
    ho_time now = ho_plane_now(plane);

    if (!groups->links->claim->cell)
        return;
    if (groups->links->claim->link->alone_mbps > 0)
        groups->resumed = groups->resumed == HO_NEVER ? now : groups->resumed;
    else if (groups->resumed < HO_NEVER)
        ho_groups_blame(plane, 0);
    if (now < groups->next_flow_control)
        return;
    groups->next_flow_control = now + ho_ms(settings(plane)->flow_control_ms);
    learn_rates(plane);
    HO_EACH_WITH_BEARER (flow, plane)
        for (int direction = 0; direction < HO_DIRECTIONS; direction++)
            ho_pdcp_rebalance(&flow->bearer->pdcp[direction]);
    for (int group = 0; settings(plane)->outage_report && group < HO_GROUPS; group++)
        if (!(mbps[group] > 0) && mbps[!group] > 0 && (had_rate[group] || !had_rate[!group]))
            HO_EACH_WITH_BEARER (flow, plane)
                ho_pdcp_recover(&flow->bearer->pdcp[HO_DOWNLINK], group);
}

void ho_groups_blame(struct ho_user_plane *plane, int64_t attempt)
{
    plane->groups->resumed = HO_NEVER;
    HO_EACH_WITH_BEARER (flow, plane) {
        if (flow->bearer->type == HO_MCG_BEARER || flow->model->fluid ||
            ho_plane_now(plane) >= flow->stop)
            continue;
        if (attempt)
            ho_stall_blame(flow, attempt);
        else
            ho_stall_watch(flow);
    }
}

/* The SCG. */

/* Semi-static sharing. FR1 and FR2 each have their own power (TS 38.213, 7.6). */
static void share_power(struct ho_user_plane *plane, const struct ho_cell *pscell)
{
    bool shared = pscell && pscell->carrier->fr2 == plane->cell->carrier->fr2;
    float all_dbm = (float)plane->ue->power_dbm, share = (float)settings(plane)->scg_power_share;

    ho_scg_link(plane->groups)->most_dbm = shared ? all_dbm + ho_to_db(share) : all_dbm;
    plane->l2->serving->most_dbm = shared ? all_dbm + ho_to_db(1 - share) : all_dbm;
}

struct ho_mac_link *ho_groups_open_scg(struct ho_user_plane *plane, const struct ho_cell *pscell)
{
    if (ho_plane_l2(plane)->other_is_source) /* DAPS cannot be combined with an SCG */
        ho_plane_close_other(plane);
    share_power(plane, pscell);
    ho_mac_link_open(plane->core->mac, ho_scg_link(plane->groups), pscell);
    return ho_scg_link(plane->groups);
}

static void connect_to_scg(struct ho_user_plane *plane, struct ho_radio_bearer *bearer)
{
    for (int direction = 0; direction < HO_DIRECTIONS; direction++)
        bearer->pdcp[direction].split = &plane->groups->splits[direction];
    bearer->rlc_config[HO_DOWNLINK].processing = plane->l2->srb.rlc_config[HO_DOWNLINK].processing;
    ho_bearer_connect(bearer, ho_scg_link(plane->groups), plane->core->status_reports, false);
}

/* Packets are delivered in order, so nearly every one waits for one that is sent again, often
 * twice. */
static float latency_us(const struct ho_carrier *carrier, enum ho_direction direction)
{
    int64_t slot = ho_next_slot(carrier->frame, direction, 0);
    int64_t slots = ho_slot_after_round_trip(carrier->frame, direction, slot) - slot;

    return (float)((2 * slots + 1) * carrier->slot) / 1e3F;
}

static void learn_delays(struct ho_user_plane *plane, enum ho_direction direction)
{
    struct ho_flow_control *split = &plane->groups->splits[direction];
    const struct ho_carrier *carrier = ho_scg_link(plane->groups)->cell->config->carrier;

    split->scg_detour = ho_ms(settings(plane)->xn_ms) - plane->processing[direction] +
                        ho_processing_time(plane->core, carrier, direction);
    split->latency_us[HO_MCG] = latency_us(plane->cell->carrier, direction);
    split->latency_us[HO_SCG] = latency_us(carrier, direction) + (float)split->scg_detour / 1e3F;
}

void ho_groups_connect_scg(struct ho_user_plane *plane)
{
    struct ho_cell_groups *groups = plane->groups;
    struct ho_mac_link *link = ho_scg_link(groups);

    link->claim = groups->links->claim;
    groups->has_scg = true;
    groups->resumed = ho_plane_now(plane);
    for (int direction = 0; direction < HO_DIRECTIONS; direction++)
        learn_delays(plane, direction);
    learn_rates(plane);
    connect_to_scg(plane, &groups->srb3);
    HO_EACH_WITH_BEARER (flow, plane) {
        if (flow->bearer->type != HO_MCG_BEARER)
            connect_to_scg(plane, flow->bearer);
        if (flow->bearer->type == HO_SCG_BEARER)
            ho_bearer_disconnect(flow->bearer, plane->l2->serving, everything, "scg_change");
    }
    ho_groups_share_again(plane);
}

void ho_groups_close_scg(struct ho_user_plane *plane)
{
    struct ho_mac_link *link = ho_scg_link(plane->groups);

    if (!link->cell)
        return;
    ho_bearer_disconnect(&plane->groups->srb3, link, nothing, "scg_change");
    HO_EACH_WITH_BEARER (flow, plane)
        ho_bearer_disconnect(flow->bearer, link, everything, "scg_change");
    ho_mac_link_close(link);
    share_power(plane, NULL);
    ho_groups_share_again(plane);
}

void ho_groups_release_scg(struct ho_user_plane *plane)
{
    struct ho_cell_groups *groups = plane->groups;

    ho_groups_close_scg(plane);
    groups->resumed = groups->resumed == HO_NEVER ? ho_plane_now(plane) : groups->resumed;
    if (!groups->has_scg)
        return;
    groups->has_scg = false;
    HO_EACH_WITH_BEARER (flow, plane)
        ho_bearer_connect(flow->bearer, plane->l2->serving, plane->core->status_reports, false);
    ho_groups_share_again(plane);
}

void ho_groups_suspend(struct ho_user_plane *plane, enum ho_group group)
{
    plane->groups->mcg_failed |= group == HO_MCG;
    plane->groups->splits[HO_UPLINK].mbps[group] = 0;
    if (primary_link(plane, group)->cell)
        ho_mac_link_suspend(primary_link(plane, group));
    ho_groups_share_again(plane);
}

/* SCells. */

void ho_scell_activate(struct ho_user_plane *plane, struct ho_secondary_link *scell)
{
    ho_plane_l2(plane);
    ho_mac_link_open(plane->core->mac, &scell->mac, scell->claim->link->cell);
    scell->mac.claim = scell->claim;
    ho_mac_link_aggregate(&scell->mac, primary_link(plane, scell->mac.group));
    ho_groups_share_again(plane);
}

void ho_scell_deactivate(struct ho_user_plane *plane, struct ho_secondary_link *scell)
{
    if (!scell->mac.cell)
        return;
    ho_mac_link_close(&scell->mac);
    scell->claim->backlog_bits = 0;
    ho_groups_share_again(plane);
}

bool ho_group_has_backlog(const struct ho_user_plane *plane, enum ho_group group)
{
    const struct ho_claim *primary = group == HO_MCG ? plane->claim : plane->groups->links->claim;

    return primary->backlog_bits > 0 ||
           (ho_fluids_offered_mbps(plane) > 0 && carries_usual_bearer(plane, group));
}
