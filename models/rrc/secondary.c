#include "models/rrc/secondary.h"

#include "models/rrc/secondary_change.h"

static bool is_lte(const struct ho_carrier *carrier)
{
    return carrier->rat == HO_LTE;
}

static void check_aggregation(const struct ho_ran *ran)
{
    const struct ho_carrier_aggregation *p = ran->carrier_aggregation;

    for (int i = 0; i < p->carriers.count; i++) {
        const struct ho_carrier *carrier = p->carriers.at[i];
        bool has_partner = false;

        HO_EACH (layer, ran->scenario->layers)
            has_partner |=
                &(*layer)->carrier != carrier && is_lte(&(*layer)->carrier) == is_lte(carrier);
        if (!has_partner)
            ho_refuse(ran->sim, p,
                      "carrier_aggregation.carriers: item %d is the only %s carrier, so there is "
                      "none to aggregate it with; LTE and NR are combined by dual_connectivity",
                      i + 1, is_lte(carrier) ? "LTE" : "NR");
    }
}

/* Beside LTE, NR carriers that are only aggregated are meant for the SCG, unless some other NR
 * carrier could have the PCell. */
static void give_aggregated_nr_to_scg(const struct ho_ran *ran)
{
    bool has_lte = false, has_standalone_nr = false;

    HO_EACH (layer, ran->scenario->layers) {
        const struct ho_carrier *carrier = &(*layer)->carrier;

        has_lte |= is_lte(carrier);
        has_standalone_nr |=
            !is_lte(carrier) && !carrier->scg_only && !ho_is_aggregated(ran, carrier);
    }
    if (has_lte && !has_standalone_nr && ran->dual_connectivity->carriers.count)
        HO_EACH (layer, ran->scenario->layers) {
            struct ho_carrier *carrier = &(*layer)->carrier;

            carrier->scell_only = !is_lte(carrier) && !carrier->scg_only;
            carrier->scg_only |= carrier->scell_only;
        }
}

void ho_secondary_prepare(struct ho_ran *ran)
{
    const struct ho_dual_connectivity *dual = ran->dual_connectivity;
    bool has_pcell = !ran->scenario->cells.count;

    ran->has_secondaries = dual->carriers.count || ran->carrier_aggregation->carriers.count;
    if (!ran->has_secondaries)
        return;
    ho_require_own_network(ran->scenario, "comes with a script that has secondary cells");
    check_aggregation(ran);
    for (int i = 0; i < dual->carriers.count; i++)
        ((struct ho_carrier *)dual->carriers.at[i])->scg_only = true;
    give_aggregated_nr_to_scg(ran);
    HO_EACH (cell, ran->scenario->cells)
        has_pcell |= !(*cell)->carrier->scg_only;
    if (!has_pcell)
        ho_refuse(ran->sim, dual,
                  "dual_connectivity.carriers has every cell, so none is left to be the PCell; "
                  "list only the secondary node's carriers");
}

void ho_secondary_wire(struct ho_rrc *rrc)
{
    const struct ho_objects *carriers = &rrc->ran->carrier_aggregation->carriers;
    struct ho_link *last = ho_pcell_link(rrc);
    int count = 1 + carriers->count;

    if (!rrc->ran->has_secondaries || !rrc->ue->multi_carrier)
        return;
    rrc->secondaries = ho_alloc(&rrc->ran->sim->scope,
                                sizeof *rrc->secondaries + count * sizeof *rrc->secondaries->cells);
    rrc->secondaries->count = count;
    rrc->meas_config.of_rules =
        ho_alloc(&rrc->ran->sim->scope, ho_count_rule_ids(count) * sizeof(struct ho_meas_id *));
    ho_groups_wire(rrc->user_plane, count);
    for (int i = 0; i < count; i++) {
        struct ho_secondary_cell *secondary = &rrc->secondaries->cells[i];

        ho_serving_cell_wire(&secondary->serving, rrc);
        secondary->rrc = rrc;
        secondary->carrier = i ? carriers->at[i - 1] : NULL;
        secondary->link = &rrc->user_plane->groups->links[i];
        secondary->link->claim = &secondary->serving.claim;
        last = last->next = &secondary->serving.link;
    }
}

enum ho_group ho_scell_group(const struct ho_rrc *rrc, const struct ho_carrier *carrier)
{
    const struct ho_cell *pcell = ho_pcell(rrc), *pscell = ho_pscell(rrc);

    if (!pcell || pcell->carrier == carrier || (pscell && pscell->carrier == carrier))
        return HO_GROUPS;
    if (!carrier->scg_only && is_lte(carrier) == is_lte(pcell->carrier))
        return HO_MCG;
    return pscell && !is_lte(carrier) ? HO_SCG : HO_GROUPS;
}

bool ho_scell_is_at_site(const struct ho_rrc *rrc, const struct ho_cell *scell)
{
    return !rrc->ran->carrier_aggregation->same_site ||
           scell->site ==
               (ho_scell_group(rrc, scell->carrier) == HO_MCG ? ho_pcell(rrc) : ho_pscell(rrc))
                   ->site;
}

void ho_secondary_join(struct ho_secondary_cell *secondary, struct ho_cell *cell)
{
    struct ho_rrc *rrc = secondary->rrc;
    struct ho_user_plane *plane = rrc->user_plane;

    secondary->serving.claim.has_traffic = rrc->primary->claim.has_traffic;
    if (secondary->carrier)
        secondary->link->mac.group = ho_scell_group(rrc, cell->carrier);
    ho_serving_cell_join(&secondary->serving, cell);
    if (secondary->carrier)
        ho_scell_sample(secondary);
    else {
        if (!secondary->link->mac.cell) /* its random access was only a delay */
            ho_mac_link_synchronise(ho_groups_open_scg(plane, cell), HO_NEVER);
        ho_groups_connect_scg(plane);
        rrc->secondaries->scg_time -= ho_rrc_now(rrc);
        ho_rlm_start(&secondary->serving.rlm);
    }
    ho_gaps_review(rrc);
}

void ho_secondary_leave(struct ho_secondary_cell *secondary, const char *reason)
{
    struct ho_rrc *rrc = secondary->rrc;

    if (!secondary->serving.link.cell)
        return;
    ho_user_plane_settle(rrc->user_plane);
    ho_meas_clear_about(rrc, &secondary->serving.link);
    if (secondary->carrier) {
        ho_timer_stop(&secondary->timer);
        ho_scell_deactivate(rrc->user_plane, secondary->link);
    } else {
        ho_release_scells(rrc, HO_SCG, reason);
        ho_scg_sync(rrc, true);
        ho_rlm_stop(&secondary->serving.rlm);
        secondary->link->mac.claim = NULL;
        rrc->secondaries->scg_time += ho_rrc_now(rrc);
    }
    ho_serving_cell_leave(&secondary->serving);
    ho_gaps_review(rrc);
}

/* SCell activation (TS 38.321, 5.9). */

static void start_timer(struct ho_secondary_cell *secondary, ho_time at,
                        void (*fire)(struct ho_timer *))
{
    secondary->timer.fire = fire;
    ho_timer_at(ho_rrc_queue(secondary->rrc), &secondary->timer, at, HO_PHASE_TIMER);
}

static void note(const struct ho_secondary_cell *secondary, const char *kind)
{
    ho_rrc_event(secondary->rrc, kind, secondary->serving.link.cell, NULL, NULL);
}

static void expire_deactivation(struct ho_timer *timer)
{
    struct ho_secondary_cell *scell = HO_OWNER(timer, struct ho_secondary_cell, timer);
    struct ho_rrc *rrc = scell->rrc;
    const struct ho_mac_link *link = &scell->link->mac;
    ho_time now = ho_rrc_now(rrc), idle = ho_ms(rrc->ran->carrier_aggregation->deactivation_ms);
    ho_time used = link->ways[HO_DOWNLINK].served;

    if (ho_group_has_backlog(rrc->user_plane, link->group))
        used = ho_next_sample(rrc->ran->scenario);
    if (used >= 0 && used + idle > now) {
        start_timer(scell, used + idle, expire_deactivation);
        return;
    }
    ho_user_plane_settle(rrc->user_plane);
    ho_scell_deactivate(rrc->user_plane, scell->link);
    note(scell, "scell_deactivation");
}

static void activate(struct ho_timer *timer)
{
    struct ho_secondary_cell *scell = HO_OWNER(timer, struct ho_secondary_cell, timer);
    struct ho_rrc *rrc = scell->rrc;

    ho_user_plane_settle(rrc->user_plane);
    ho_scell_activate(rrc->user_plane, scell->link);
    note(scell, "scell_activation");
    start_timer(scell, ho_rrc_now(rrc) + ho_ms(rrc->ran->carrier_aggregation->deactivation_ms),
                expire_deactivation);
}

void ho_scell_sample(struct ho_secondary_cell *scell)
{
    struct ho_rrc *rrc = scell->rrc;

    if (!ho_timer_running(&scell->timer) &&
        ho_group_has_backlog(rrc->user_plane, scell->link->mac.group))
        start_timer(scell, ho_rrc_now(rrc) + ho_ms(rrc->ran->carrier_aggregation->activation_ms),
                    activate);
}

/* Radio link monitoring of the PSCell (TS 38.331, 5.3.10). */

static void expire_t310(struct ho_timer *timer)
{
    struct ho_secondary_cell *pscell = HO_OWNER(timer, struct ho_secondary_cell, timer);

    note(pscell, "scg_t310_expiry");
    ho_scg_declare_failure(pscell->rrc, "t310");
}

void ho_scg_sync(struct ho_rrc *rrc, bool in_sync)
{
    struct ho_secondary_cell *pscell = rrc->secondaries->cells;

    if (!in_sync) {
        start_timer(pscell, ho_rrc_now(rrc) + ho_ms(rrc->ran->link_failure->t310_ms), expire_t310);
        note(pscell, "scg_t310_start");
    } else if (ho_timer_stop(&pscell->timer))
        note(pscell, "scg_t310_stop");
}
