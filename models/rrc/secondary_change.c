#include "models/rrc/secondary_change.h"

#include "models/rrc/admission.h"
#include "models/rrc/report.h"

#include <string.h>

enum { MOST_CANDIDATES = 8 };

static struct ho_change *under_way(const struct ho_secondary_cell *secondary)
{
    for (struct ho_change *c = secondary->rrc->secondaries->changes; c; c = c->next)
        if (c->secondary == secondary && !ho_is_unused_candidate(c))
            return c;
    return NULL;
}

struct ho_change *ho_pscell_change(const struct ho_rrc *rrc)
{
    return under_way(rrc->secondaries->cells);
}

static struct ho_change *candidate_for(const struct ho_rrc *rrc, const struct ho_cell *cell)
{
    for (struct ho_change *c = rrc->secondaries->changes; c; c = c->next)
        if (ho_is_unused_candidate(c) && c->target == cell)
            return c;
    return NULL;
}

struct ho_change *ho_prepared_pscell(const struct ho_rrc *rrc, const struct ho_cell *cell)
{
    struct ho_change *c = candidate_for(rrc, cell);

    return c && c->state == HO_CHANGE_PREPARED ? c : NULL;
}

static void cancel(struct ho_change *change, const char *cause)
{
    change->record.cause = change->record.outcome ? change->record.cause : cause;
    ho_change_step(change, HO_CHANGE_ON_CANCEL);
}

void ho_cancel_changes(struct ho_secondary_cell *secondary, const struct ho_change *spared,
                       const char *cause)
{
    for (struct ho_change *c = secondary->rrc->secondaries->changes, *next; c; c = next) {
        next = c->next;
        if (c->secondary == secondary && c != spared)
            cancel(c, cause);
    }
}

/* Decisions. */

/* Which of the UE's secondary cells that one would be; NULL if none. */
static struct ho_secondary_cell *place_for(const struct ho_rrc *rrc, const struct ho_cell *cell)
{
    bool can_be_scell = ho_scell_group(rrc, cell->carrier) != HO_GROUPS;

    HO_EACH_SECONDARY (each, rrc)
        if (each->carrier == cell->carrier && can_be_scell)
            return each;
    return cell->carrier->scg_only && !cell->carrier->scell_only &&
                   cell->carrier != ho_pcell(rrc)->carrier
               ? rrc->secondaries->cells
               : NULL;
}

static void refuse(struct ho_rrc *rrc, const struct ho_cell *cell, const char *why)
{
    if (rrc->present)
        ho_rrc_event(rrc, "secondary_refused", ho_pcell(rrc), cell, why);
}

static bool can_reconfigure(struct ho_rrc *rrc, const struct ho_cell *cell)
{
    if (!rrc->secondaries || !rrc->secondaries->in_service)
        refuse(rrc, cell, rrc->secondaries ? "no_cell" : "capability");
    return rrc->secondaries && rrc->secondaries->in_service;
}

static void prepare_candidate(struct ho_rrc *rrc, struct ho_cell *cell, struct ho_motive motive)
{
    struct ho_change *oldest = NULL;
    int count = 0;

    if (candidate_for(rrc, cell))
        return;
    for (struct ho_change *c = rrc->secondaries->changes; c; c = c->next)
        if (ho_is_unused_candidate(c) && !count++)
            oldest = c;
    if (count == MOST_CANDIDATES)
        cancel(oldest, "replaced");
    ho_change_step(ho_change_new(rrc->secondaries->cells, HO_CONDITIONAL_CHANGE, cell, motive),
                   HO_CHANGE_ON_DECISION);
}

void ho_secondary_add(struct ho_rrc *rrc, struct ho_cell *cell, struct ho_motive motive)
{
    if (!can_reconfigure(rrc, cell))
        return;

    struct ho_secondary_cell *secondary = place_for(rrc, cell);
    const struct ho_change *other = secondary ? under_way(secondary) : NULL;

    if (secondary && cell == (other ? other->target : secondary->serving.link.cell))
        return;
    if (!secondary || other)
        refuse(rrc, cell, other ? "busy" : "carrier");
    else if (secondary->carrier && !ho_scell_is_at_site(rrc, cell))
        refuse(rrc, cell, "site");
    else if (!secondary->carrier && motive.report && rrc->ran->dual_connectivity->conditional)
        prepare_candidate(rrc, cell, motive);
    else {
        if (candidate_for(rrc, cell)) /* or the UE would compete with itself for a place */
            cancel(candidate_for(rrc, cell), "replaced");
        ho_change_step(ho_change_new(secondary,
                                     secondary->carrier ? HO_SCELL_CHANGE : HO_PSCELL_CHANGE, cell,
                                     motive),
                       HO_CHANGE_ON_DECISION);
    }
}

static bool serves(const struct ho_rrc *rrc, const struct ho_cell *cell)
{
    const struct ho_secondary_cell *secondary = ho_secondary_on(rrc, cell->carrier);

    return secondary && secondary->serving.link.cell == cell;
}

void ho_secondary_release(struct ho_rrc *rrc, const struct ho_cell *cell, struct ho_motive motive)
{
    struct ho_secondary_cell *secondary = ho_secondary_on(rrc, cell->carrier);

    if (!can_reconfigure(rrc, cell))
        return;
    if (!serves(rrc, cell)) {
        refuse(rrc, cell, "not_serving");
        return;
    }

    const struct ho_change *other = under_way(secondary);

    if (!other)
        ho_change_step(ho_change_new(secondary,
                                     secondary->carrier ? HO_SCELL_CHANGE : HO_SCG_RELEASE, NULL,
                                     motive),
                       HO_CHANGE_ON_DECISION);
    else if (other->target)
        refuse(rrc, cell, "busy");
}

bool ho_is_aggregated(const struct ho_ran *ran, const struct ho_carrier *carrier)
{
    for (int i = 0; i < ran->carrier_aggregation->carriers.count; i++)
        if (ran->carrier_aggregation->carriers.at[i] == carrier)
            return true;
    return false;
}

static void check_secondary(const struct ho_rrc *rrc, const struct ho_cell *cell, const void *who)
{
    if (!cell->carrier->scg_only && !ho_is_aggregated(rrc->ran, cell->carrier))
        ho_refuse(rrc->ran->sim, who,
                  "cell %d cannot be a secondary cell of UE %d: its carrier is in neither "
                  "carrier_aggregation.carriers nor dual_connectivity.carriers",
                  cell->object.id, rrc->ue->object.id);
}

void ho_secondary_choose(struct ho_rrc *rrc, struct ho_cell *cell, bool add,
                         struct ho_motive motive, const void *who)
{
    check_secondary(rrc, cell, who);
    if (rrc->secondaries && (add || serves(rrc, cell))) {
        bool is_scell = !cell->carrier->scg_only || (ho_is_aggregated(rrc->ran, cell->carrier) &&
                                                     ho_scell_group(rrc, cell->carrier) == HO_SCG);

        *(is_scell ? &rrc->secondaries->own_scells : &rrc->secondaries->own_scg) = true;
        ho_rules_review(rrc);
    }
    if (add)
        ho_secondary_add(rrc, cell, motive);
    else
        ho_secondary_release(rrc, cell, motive);
}

bool ho_pscell_condition(struct ho_rrc *rrc, const struct ho_reading *candidate)
{
    struct ho_change *c =
        ho_prepared_pscell(rrc, ho_cell_by_id(rrc->ran->scenario, candidate->cell));

    if (ho_pscell_change(rrc))
        return false;
    c->record.trigger_ms = ho_to_ms(ho_rrc_now(rrc));
    ho_change_step(c, HO_CHANGE_ON_CONDITION);
    return true;
}

/* What follows from a change of a group's primary cell. */

/* Neither leaves a row for the cells that the UE had. */
static bool ends_run(const char *reason)
{
    return !strcmp(reason, "departure") || !strcmp(reason, "end");
}

void ho_release_scells(struct ho_rrc *rrc, enum ho_group group, const char *reason)
{
    bool keeps = !strcmp(reason, "handover") || !strcmp(reason, "scg_change");
    bool in_service = rrc->secondaries->in_service;

    rrc->secondaries->in_service = false; /* the policy hears of these, and must not undo them */
    HO_EACH_SECONDARY (scell, rrc) {
        struct ho_cell *cell = scell->serving.link.cell;

        if (!scell->carrier || ho_scell_group(rrc, scell->carrier) != group)
            continue;
        ho_cancel_changes(scell, NULL, reason);
        scell->kept = keeps ? cell : NULL;
        if (cell && !ends_run(reason))
            ho_change_publish_at_once(scell, NULL, reason);
        ho_secondary_leave(scell, reason);
    }
    rrc->secondaries->in_service = in_service;
}

/* Returns NULL, or why it cannot. */
static const char *install(struct ho_rrc *rrc, struct ho_cell *cell, const char *reason)
{
    struct ho_secondary_cell *secondary = place_for(rrc, cell);

    if (!secondary)
        return "its carrier is in use, or no cell group has its RAT";
    if (secondary->serving.link.cell || under_way(secondary))
        return "another cell has its place";
    if (cell->off || !ho_cell_has_room(rrc->ran, cell))
        return cell->off ? "it is off" : "it is full";
    if (secondary->carrier && !ho_scell_is_at_site(rrc, cell))
        return "it is at another site";
    rrc->secondaries->in_service = false;
    ho_change_publish_at_once(secondary, cell, reason);
    ho_secondary_join(secondary, cell);
    rrc->secondaries->in_service = true;
    return NULL;
}

void ho_restore_scells(struct ho_rrc *rrc, const char *reason)
{
    HO_EACH_SECONDARY (scell, rrc) {
        bool has_group = scell->kept && ho_scell_group(rrc, scell->carrier) != HO_GROUPS;

        if (has_group)
            install(rrc, scell->kept, reason);
        if (has_group || !ho_pscell_change(rrc))
            scell->kept = NULL;
    }
}

static void forget_kept(struct ho_rrc *rrc)
{
    HO_EACH_SECONDARY (scell, rrc)
        scell->kept = NULL;
}

/* DAPS cannot be combined with an SCG (TS 38.300, 9.2.3.1). */
static bool can_keep_scg(const struct ho_rrc *rrc)
{
    return rrc->ran->dual_connectivity->keep_on_handover &&
           ho_handover_under_way(rrc)->kind != HO_DAPS;
}

void ho_secondaries_suspend(struct ho_rrc *rrc, const char *reason)
{
    if (!rrc->secondaries)
        return;

    struct ho_secondary_cell *pscell = rrc->secondaries->cells;
    struct ho_change *change = under_way(pscell);
    bool handover = !strcmp(reason, "handover");

    if (handover && !rrc->secondaries->in_service && !rrc->user_plane->groups->mcg_failed)
        return; /* DAPS has done so already */

    bool keeps = handover && can_keep_scg(rrc), goes_on = keeps && change && change->reserved;

    rrc->secondaries->in_service = false;
    if (change && change->variant == HO_MCG_RECOVERY && handover)
        ho_change_step(change, HO_CHANGE_ON_PCELL_LEFT);
    else if (change && change->variant == HO_MCG_RECOVERY && !ends_run(reason))
        cancel(change, rrc->rlf.expired);
    ho_cancel_changes(pscell, goes_on ? change : NULL, reason);
    ho_release_scells(rrc, HO_MCG, reason);
    if (goes_on)
        ho_change_step(change, HO_CHANGE_ON_PCELL_LEFT);
    else if (keeps && ho_pscell(rrc))
        ho_change_step(ho_change_new(pscell, HO_SCG_KEEP, ho_pscell(rrc),
                                     (struct ho_motive){ .event = reason }),
                       HO_CHANGE_ON_PCELL_LEFT);
    else if (ho_pscell(rrc) && !ends_run(reason))
        ho_change_publish_at_once(pscell, NULL, reason);
    ho_secondary_leave(pscell, reason);
    ho_user_plane_settle(rrc->user_plane);
    ho_groups_release_scg(rrc->user_plane);
    rrc->user_plane->groups->mcg_failed = false;
    if (!handover)
        forget_kept(rrc);
}

void ho_secondaries_resume(struct ho_rrc *rrc)
{
    if (!rrc->secondaries)
        return;
    rrc->secondaries->in_service = true;
    ho_restore_scells(rrc, "handover");
    if (ho_pscell_change(rrc) && ho_pscell_change(rrc)->state == HO_CHANGE_WAITING)
        ho_change_step(ho_pscell_change(rrc), HO_CHANGE_ON_PCELL_JOINED);
    ho_rules_review(rrc);
}

void ho_secondaries_open(struct ho_rrc *rrc)
{
    const struct ho_objects *cells = &rrc->ue->secondary_cells;

    for (int i = 0; i < cells->count && ho_pcell(rrc); i++) {
        struct ho_cell *cell = cells->at[i];

        check_secondary(rrc, cell, rrc->ue);

        const char *obstacle = can_reconfigure(rrc, cell) ? install(rrc, cell, "attach") : NULL;

        if (obstacle)
            ho_refuse(rrc->ran->sim, rrc->ue,
                      "ue.secondary_cells: cell %d cannot serve UE %d beside cell %d: %s",
                      cell->object.id, rrc->ue->object.id, ho_pcell(rrc)->object.id, obstacle);
        ho_rules_review(rrc);
    }
}

/* Failures (TS 37.340, 7.7). */

void ho_scg_fail(struct ho_rrc *rrc, struct ho_cell *cell, const char *cause)
{
    struct ho_change *c =
        ho_change_new(rrc->secondaries->cells, HO_SCG_FAILURE, NULL, (struct ho_motive){ 0 });

    c->source = cell;
    c->record.cause = cause;
    forget_kept(rrc);
    ho_change_step(c, HO_CHANGE_ON_SCG_FAILURE);
}

void ho_scg_declare_failure(struct ho_rrc *rrc, const char *cause)
{
    if (rrc->user_plane->groups->mcg_failed) /* with both groups gone the UE re-establishes */
        ho_rlf_end_recovery(rrc, "scg_failure");
    else if (rrc->ran->link_failure->enabled)
        ho_scg_fail(rrc, ho_pscell(rrc), cause);
}

bool ho_mcg_can_recover(const struct ho_rrc *rrc)
{
    return ho_pscell(rrc) && rrc->ran->dual_connectivity->mcg_recovery;
}

void ho_mcg_start_recovery(struct ho_rrc *rrc)
{
    rrc->secondaries->in_service = false;
    HO_EACH_SECONDARY (each, rrc)
        ho_cancel_changes(each, NULL, "link_failure");

    struct ho_change *c = ho_change_new(rrc->secondaries->cells, HO_MCG_RECOVERY, NULL,
                                        (struct ho_motive){ .event = "link_failure" });

    c->source = ho_pcell(rrc);
    ho_change_step(c, HO_CHANGE_ON_MCG_FAILURE);
}
