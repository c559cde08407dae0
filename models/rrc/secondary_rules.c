/* The customary rules: add on A4 or B1, change on A6 or A3, and release on A2. */
#include "models/rrc/secondary_change.h"

/* A decision that was refused is tried again. */
enum { REPORT_INTERVAL_MS = 240 };

/* The number of the measId that adds or changes it. The next releases it. */
static int first_id(const struct ho_secondary_cell *secondary)
{
    return HO_PSCELL_CONDITION_ID + 1 + 2 * (int)(secondary - secondary->rrc->secondaries->cells);
}

static const struct ho_secondary_rules *rules_of(const struct ho_secondary_cell *secondary)
{
    const struct ho_ran *ran = secondary->rrc->ran;

    return secondary->carrier ? (const void *)ran->carrier_aggregation
                              : (const void *)ran->dual_connectivity;
}

static struct ho_trigger usual_trigger(const struct ho_secondary_cell *secondary,
                                       enum ho_event event)
{
    return (struct ho_trigger){ .event = event,
                                .ttt_ms = rules_of(secondary)->ttt_ms,
                                .report_interval_ms = REPORT_INTERVAL_MS,
                                .carrier = (struct ho_carrier *)secondary->carrier,
                                .serving = secondary->carrier ? HO_OF_SCELL : HO_OF_PSCELL };
}

/* The trigger that adds or changes it, met that much early. */
static struct ho_trigger add_or_change_trigger(const struct ho_secondary_cell *secondary,
                                               double margin_db)
{
    const struct ho_secondary_rules *rules = rules_of(secondary);
    struct ho_trigger trigger = usual_trigger(secondary, secondary->carrier ? HO_A6 : HO_A3);
    const struct ho_carrier *carrier =
        secondary->carrier ? secondary->carrier : rules->carriers.at[0];

    if (secondary->serving.link.cell) {
        trigger.offset_db = rules->change_offset_db - margin_db;
        trigger.carriers = HO_CARRIERS_SERVING;
        return trigger;
    }
    trigger.event = carrier->rat != HO_LTE && ho_pcell(secondary->rrc)->carrier->rat == HO_LTE &&
                            !secondary->carrier
                        ? HO_B1
                        : HO_A4;
    trigger.serving = HO_OF_PCELL;
    trigger.threshold_dbm = rules->add_dbm - margin_db + ho_wideband_gain_db(carrier);
    trigger.scg_carriers = secondary->carrier ? HO_SCG_CARRIERS_NO : HO_SCG_CARRIERS_ONLY;
    return trigger;
}

/* Unless it is set already: one that is set again would start afresh. */
static void configure(struct ho_rrc *rrc, int id, const struct ho_trigger *trigger)
{
    const struct ho_meas_id *meas = ho_meas_id(rrc, id);
    bool active = meas && meas->active;

    if (trigger ? !active || meas->trigger.event != trigger->event ||
                      meas->trigger.threshold_dbm != trigger->threshold_dbm
                : active)
        ho_meas_configure(rrc, id, trigger);
}

static bool follows_rules(const struct ho_secondary_cell *secondary)
{
    const struct ho_rrc *rrc = secondary->rrc;
    const struct ho_secondary_rules *rules = rules_of(secondary);

    if (!rules->rules || !rules->carriers.count)
        return false;
    if (!secondary->carrier)
        return !rrc->secondaries->own_scg;
    return !rrc->secondaries->own_scells && ho_scell_group(rrc, secondary->carrier) != HO_GROUPS;
}

/* Whether it is between two cells, or has lost one without the network's knowing. */
static bool is_changing(const struct ho_secondary_cell *secondary)
{
    for (const struct ho_change *c = secondary->rrc->secondaries->changes; c; c = c->next)
        if (c->secondary == secondary && c->state >= HO_CHANGE_EXECUTING)
            return true;
    return false;
}

static void review_condition(struct ho_rrc *rrc)
{
    for (const struct ho_change *c = rrc->secondaries->changes; c; c = c->next)
        if (c->state == HO_CHANGE_PREPARED) {
            struct ho_trigger condition = add_or_change_trigger(c->secondary, 0);

            condition.carriers = HO_CARRIERS_ALL;
            condition.scg_carriers = c->source ? HO_SCG_CARRIERS_ALSO : HO_SCG_CARRIERS_ONLY;
            configure(rrc, HO_PSCELL_CONDITION_ID, &condition);
            return;
        }
    configure(rrc, HO_PSCELL_CONDITION_ID, NULL);
}

void ho_rules_review(struct ho_rrc *rrc)
{
    const struct ho_dual_connectivity *dual = rrc->ran->dual_connectivity;

    if (!rrc->secondaries->in_service)
        return;
    review_condition(rrc);
    HO_EACH_SECONDARY (each, rrc) {
        const struct ho_cell *cell = each->serving.link.cell;
        struct ho_trigger release = usual_trigger(each, HO_A2);

        if (!follows_rules(each)) {
            configure(rrc, first_id(each), NULL);
            configure(rrc, first_id(each) + 1, NULL);
        } else if (!is_changing(each)) {
            struct ho_trigger find = add_or_change_trigger(
                each, !each->carrier && dual->conditional ? dual->prepare_margin_db : 0);

            release.threshold_dbm =
                cell ? rules_of(each)->release_dbm + ho_wideband_gain_db(cell->carrier) : 0;
            configure(rrc, first_id(each), &find);
            configure(rrc, first_id(each) + 1, cell ? &release : NULL);
        }
    }
}

void ho_rules_decide(struct ho_rrc *rrc, const struct ho_report *report)
{
    struct ho_secondary_cell *secondary =
        &rrc->secondaries->cells[(report->trigger - HO_PSCELL_CONDITION_ID - 1) / 2];
    const struct ho_cell *cell = secondary->serving.link.cell;
    struct ho_motive motive = { .report = report };
    bool prepares = !secondary->carrier && rrc->ran->dual_connectivity->conditional;

    if (!follows_rules(secondary) || is_changing(secondary) || !rrc->secondaries->in_service ||
        report->serving.cell != ho_cell_id(cell ? cell : ho_pcell(rrc)))
        return;
    if (report->event == HO_A2) {
        ho_secondary_release(rrc, cell, motive);
        return;
    }
    for (int i = 0; i < report->count; i++) {
        struct ho_cell *neighbour = ho_cell_by_id(rrc->ran->scenario, report->neighbours[i].cell);

        if (secondary->carrier && !ho_scell_is_at_site(rrc, neighbour))
            continue;
        if (neighbour == secondary->rejected && i + 1 < report->count)
            continue;
        ho_secondary_add(rrc, neighbour, motive);
        if (!prepares)
            return;
    }
}
