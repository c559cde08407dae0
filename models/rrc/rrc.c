#include "models/rrc/rrc.h"

#include "models/rrc/admission.h"
#include "models/rrc/attempt.h"
#include "models/rrc/secondary_change.h"

static void replace(struct ho_phy *phy, int index)
{
    ho_l3_forget(phy->user, index);
}

static void indicate_sync(struct ho_rlm *rlm, bool in_sync)
{
    struct ho_rrc *rrc = rlm->link->phy->user;

    if (rlm == &rrc->primary->rlm)
        ho_rlf_sync(rrc, in_sync);
    else
        ho_scg_sync(rrc, in_sync);
}

const struct ho_phy_indications ho_rrc_from_phy = { replace, indicate_sync };

static void indicate_preamble(struct ho_mac_link *link)
{
    if (link->group == HO_SCG)
        ho_change_step(ho_pscell_change(link->phy->user), HO_CHANGE_ON_PREAMBLE);
    else
        ho_attempt_step(ho_handover_under_way(link->phy->user), HO_ON_PREAMBLE);
}

static void indicate_response(struct ho_mac_link *link, bool contended)
{
    if (link->group == HO_SCG) {
        ho_change_step(ho_pscell_change(link->phy->user), HO_CHANGE_ON_RESPONSE);
        return;
    }

    struct ho_attempt *attempt = ho_handover_under_way(link->phy->user);

    attempt->contended = contended;
    ho_attempt_step(attempt, attempt->state == HO_DUAL ? HO_ON_DUAL_RESPONSE : HO_ON_RESPONSE);
}

/* While T304 runs, only it can fail the target (TS 38.331, 5.3.10.3). */
static void indicate_failure(struct ho_mac_link *link, const char *cause)
{
    struct ho_rrc *rrc = link->phy->user;
    struct ho_attempt *attempt = ho_handover_under_way(rrc);

    if (link->claim && link->group == HO_SCG)
        ho_scg_declare_failure(rrc, cause);
    else if (link->claim)
        ho_rlf_declare(rrc, cause);
    else if (link->group == HO_MCG && !rrc->user_plane->l2->other_is_source && attempt &&
             !ho_timer_running(&attempt->t304))
        ho_attempt_step(attempt, HO_ON_RLC_FAILURE);
}

static void indicate_beam_event(const struct ho_link *link, const char *kind)
{
    struct ho_rrc *rrc = link->phy->user;

    ho_rrc_event(rrc, kind, link->cell, NULL, link == ho_pcell_link(rrc) ? NULL : "secondary");
}

static void indicate_failed_recovery(const struct ho_link *link)
{
    struct ho_rrc *rrc = link->phy->user;

    if (link == ho_pcell_link(rrc))
        ho_rlf_declare(rrc, "random_access");
    else if (link->cell == ho_pscell(rrc))
        ho_scg_declare_failure(rrc, "beam_failure");
    else
        ho_secondary_release(rrc, link->cell, (struct ho_motive){ .event = "beam_failure" });
}

const struct ho_mac_indications ho_rrc_from_mac = { indicate_preamble, indicate_response,
                                                    indicate_failure, indicate_beam_event,
                                                    indicate_failed_recovery };

const struct ho_cell *ho_signalling_cell(const struct ho_rrc *rrc)
{
    return ho_signalling_group(rrc) == HO_SCG ? ho_pscell(rrc) : ho_pcell(rrc);
}

void ho_serving_cell_wire(struct ho_serving_cell *serving, struct ho_rrc *rrc)
{
    *serving = (struct ho_serving_cell){
        .link.phy = rrc->phy,
        .rlm.link = &serving->link,
        .beams = { .claim = &serving->claim, .link = &serving->link },
        .claim = { .link = &serving->link,
                   .has_traffic = rrc->ue->traffic.count > 0,
                   .user = rrc->user_plane },
    };
}

void ho_serving_cell_join(struct ho_serving_cell *serving, struct ho_cell *cell)
{
    struct ho_rrc *rrc = serving->link.phy->user;

    ho_user_plane_settle(rrc->user_plane);
    ho_link_join(&serving->link, cell);
    ho_claim_join(rrc->ran->mac, &serving->claim);
    ho_link_check_range(&serving->link, ho_seconds(rrc->ue->stop_s));
    ho_reserve_place(rrc->ran, cell);
    ho_cell_context(rrc->ran, cell)->served++;
}

void ho_serving_cell_leave(struct ho_serving_cell *serving)
{
    struct ho_rrc *rrc = serving->link.phy->user;

    ho_user_plane_settle(rrc->user_plane);
    ho_release_place(rrc->ran, serving->link.cell);
    ho_cell_context(rrc->ran, serving->link.cell)->served--;
    ho_beam_manager_stop(&serving->beams);
    ho_claim_leave(&serving->claim);
    ho_link_leave(&serving->link);
}

void ho_rrc_join(struct ho_rrc *rrc, struct ho_cell *cell)
{
    ho_serving_cell_join(rrc->primary, cell);
    rrc->epoch++;
    rrc->user_plane->lost = false;
    ho_plane_attach(rrc->user_plane);
    ho_gaps_review(rrc);
}

void ho_rrc_leave(struct ho_rrc *rrc)
{
    if (!ho_pcell(rrc))
        return;
    ho_meas_clear(rrc);
    rrc->epoch++;
    ho_serving_cell_leave(rrc->primary);
    ho_gaps_review(rrc);
}

void ho_rrc_choose_beam(struct ho_rrc *rrc, int64_t beam, const void *who)
{
    struct ho_serving_cell *serving = ho_pscell(rrc) && ho_count_beams(ho_pcell(rrc)) == 1
                                          ? &rrc->secondaries->cells->serving
                                          : rrc->primary;
    const struct ho_cell *cell = serving->link.cell;

    ho_require_own_network(rrc->ran->scenario, "chooses beams");
    if (!cell)
        return;
    if (beam < 0 || beam > ho_count_beams(cell))
        ho_refuse(rrc->ran->sim, who,
                  "beam %lld was chosen for UE %d, but those of cell %d count from 1 to %d",
                  (long long)beam, rrc->ue->object.id, cell->object.id, ho_count_beams(cell));
    if (rrc->ran->radio->beam_management->ideal)
        ho_refuse(rrc->ran->sim, who,
                  "a beam cannot be chosen while beam_management.ideal is true");
    if (ho_link_manages_beams(&serving->link))
        ho_beam_manager_choose(&serving->beams, (int)beam);
}

struct ho_vector ho_rrc_position(struct ho_rrc *rrc)
{
    return rrc->ran->external ? rrc->ran->external->locate(rrc)
                              : ho_leg_seek(rrc->leg, ho_to_seconds(ho_rrc_now(rrc)));
}

void ho_publish_event(const struct ho_rrc *rrc, const char *kind, const struct ho_cell *cell,
                      const struct ho_cell *peer, const char *detail, int64_t attempt)
{
    if (ho_heard(rrc->ran->outlets.event))
        ho_publish(rrc->ran->outlets.event,
                   &(struct ho_event_record){ ho_to_ms(ho_rrc_now(rrc)), rrc->ue->object.id, kind,
                                              ho_cell_id(cell), ho_cell_id(peer), detail,
                                              attempt });
}
