#include "models/rrc/report.h"

#include "models/distribution/distribution.h"
#include "models/rrc/policy_host.h"
#include "models/rrc/secondary_change.h"

/* TS 36.133, 9.1, and TS 38.133, 10.1: the least value, the step, and the greatest index. */
static const struct scale {
    float least, step, last;
} scales[2][HO_QUANTITIES] = {
    { { -141, 1, 97 }, { -20, 0.5F, 34 }, { -23.5F, 0.5F, 127 } },
    { { -157, 1, 126 }, { -43.5F, 0.5F, 127 }, { -23.5F, 0.5F, 127 } },
};

void ho_read_cell(const struct ho_rrc *rrc, int index, struct ho_reading *reading)
{
    const struct ho_cell *cell = rrc->phy->tracked.cells[index];

    reading->cell = rrc->phy->tracked.ids[index];
    reading->beam = ho_best_beam(rrc->phy, index);
    reading->load = ho_mac_cell(rrc->ran->mac, cell)->airtime.load;
    reading->entered = HO_NEVER;
    for (int q = 0; q < HO_QUANTITIES; q++) {
        float value = reading->value[q] = rrc->l3.filtered[q][index];

        if (rrc->ran->measurement->quantise && isfinite(value)) {
            const struct scale *scale = &scales[cell->carrier->rat != HO_LTE][q];
            float step = floorf((value - scale->least) / scale->step);

            reading->value[q] = scale->least + scale->step * fminf(fmaxf(step, 0), scale->last);
        }
    }
}

static void read_cell(const struct ho_meas_id *meas, int index, struct ho_reading *reading)
{
    const struct ho_cell_entry *entry = &meas->entries[index];

    ho_read_cell(meas->rrc, index, reading);
    if (meas->entry_count && entry->cell == meas->rrc->phy->tracked.cells[index])
        reading->entered = entry->entered;
}

static bool belongs(const struct ho_meas_id *meas, const float *values, int index)
{
    const struct ho_rrc *rrc = meas->rrc;
    const struct ho_cell_entry *entry = &meas->entries[index];

    if (!isfinite(values[index]))
        return false;
    if (!ho_event_has_neighbours(meas->trigger.event))
        return true;
    if (!entry->listed || entry->cell != rrc->phy->tracked.cells[index])
        return false;
    if (meas->id == HO_PSCELL_CONDITION_ID)
        return ho_prepared_pscell(rrc, entry->cell);
    return meas->id || ho_handover_prepared(rrc, entry->cell);
}

/* An event about a serving cell lists whatever is measured and could take that cell's place. */
static bool lists(const struct ho_meas_id *meas, const struct ho_carrier *carrier)
{
    const struct ho_trigger *trigger = &meas->trigger;

    if (trigger->event == HO_PERIODIC)
        return ho_meas_id_covers(meas, carrier);
    if (ho_event_has_neighbours(trigger->event) || carrier == ho_meas_serving(meas)->cell->carrier)
        return true;
    if (ho_trigger_is_of_pcell(trigger))
        return !carrier->scg_only || trigger->scg_carriers;
    return carrier->scg_only && trigger->serving == HO_OF_PSCELL;
}

/* Greater for a stronger cell, or for an equal one with a lower id. Never 0. */
static uint64_t key_of(float value, int id)
{
    uint32_t bits = (uint32_t)(union ho_float_bits){ value + 0.0F }.bits;

    return (uint64_t)(bits ^ (bits >> 31 ? UINT32_MAX : 1U << 31)) << 32 | ~(uint32_t)id;
}

static int index_of(const struct ho_rrc *rrc, uint64_t key)
{
    int id = (int)~(uint32_t)key, index = 0;

    for (int s = 0; s < rrc->ran->radio->tracked_count; s++)
        index |= rrc->phy->tracked.ids[s] == id ? s : 0;
    return index;
}

/* Keys, the greatest first, and then zeros. */
struct ranking {
    uint64_t keys[HO_MAX_NEIGHBOURS];
};

/* Where a key belongs cannot be predicted, so it passes every place, without a branch. */
static void rank(struct ranking *ranking, uint64_t key)
{
#pragma GCC unroll 8
    for (int i = 0; i < HO_MAX_NEIGHBOURS; i++) {
        uint64_t held = ranking->keys[i];

        ranking->keys[i] = key > held ? key : held;
        key = key > held ? held : key;
    }
}

static void list_neighbours(const struct ho_meas_id *meas, struct ho_report *report)
{
    const struct ho_rrc *rrc = meas->rrc;
    const float *values = ho_meas_values(meas);
    int serving = ho_meas_serving(meas)->index;
    struct ranking sure = { 0 }, others = { 0 };

    HO_EACH (each, rrc->ran->scenario->layers) {
        const struct ho_freq_layer *layer = *each;
        uint64_t best = 0;

        if (!lists(meas, &layer->carrier))
            continue;
        for (int s = layer->first_tracked; s < layer->first_tracked + layer->tracked_count; s++)
            if (s != serving && belongs(meas, values, s)) {
                uint64_t key = key_of(values[s], rrc->phy->tracked.ids[s]);

                rank(&others, key > best ? best : key);
                best = key > best ? key : best;
            }
        rank(meas->trigger.each_carrier ? &sure : &others, best);
    }
    for (int i = 0; !sure.keys[HO_MAX_NEIGHBOURS - 1] && i < HO_MAX_NEIGHBOURS; i++)
        rank(&sure, others.keys[i]);
    for (; report->count < HO_MAX_NEIGHBOURS && sure.keys[report->count]; report->count++)
        read_cell(meas, index_of(rrc, sure.keys[report->count]),
                  &report->neighbours[report->count]);
}

/* The same error for all of a UE's reports in one period. */
static struct ho_vector reported_position(struct ho_rrc *rrc)
{
    struct ho_vector at = ho_rrc_position(rrc);
    double sigma_m = rrc->ran->measurement->position_error_m;

    if (sigma_m > 0) {
        struct ho_rng rng = ho_run_rng(rrc->ran->sim, "position error", rrc->ue->object.id, 0);

        rng.index = 2 * (uint64_t)(ho_rrc_now(rrc) / rrc->ran->scenario->period);
        at.x += sigma_m * ho_normal(&rng);
        at.y += sigma_m * ho_normal(&rng);
    }
    return at;
}

void ho_report_publish(const struct ho_ran *ran, const struct ho_report *report)
{
    ho_publish(ran->outlets.report,
               &(struct ho_report_record){
                   .t_ms = ho_to_ms(report->sent),
                   .ue = report->ue,
                   .event = ho_event_name(report->event),
                   .serving = report->serving.cell,
                   .serving_dbm = report->serving.value[HO_RSRP],
                   .neighbour = report->neighbours[0].cell,
                   .neighbour_dbm = report->count ? report->neighbours[0].value[HO_RSRP] : NAN,
                   .configuration = report->trigger,
                   .reason = ho_reason_name(report->reason),
                   .serving_beam = report->serving.beam ? report->serving.beam : HO_NO_INTEGER,
                   .neighbour_beam =
                       report->neighbours[0].beam ? report->neighbours[0].beam : HO_NO_INTEGER,
               });
}

struct ho_cell *ho_best_measured_pcell(const struct ho_rrc *rrc)
{
    const float *dbm = rrc->l3.filtered[HO_RSRP], *sinr_db = rrc->l3.filtered[HO_SINR];
    struct ho_cell *best = NULL;
    uint64_t best_key = 0;

    for (int s = 0; s < rrc->ran->radio->tracked_count; s++) {
        struct ho_cell *cell = rrc->phy->tracked.cells[s];

        if (cell && cell != ho_pcell(rrc) && !cell->carrier->scg_only &&
            sinr_db[s] >= rrc->ran->link_failure->qout_db &&
            key_of(dbm[s], cell->object.id) > best_key) {
            best = cell;
            best_key = key_of(dbm[s], cell->object.id);
        }
    }
    return best;
}

ho_time ho_report_entered(const struct ho_report *report, int cell)
{
    for (int i = 0; i < report->count; i++)
        if (report->neighbours[i].cell == cell && report->neighbours[i].entered != HO_NEVER)
            return report->neighbours[i].entered;
    return report->serving.entered;
}

ho_time ho_report_delay(struct ho_rrc *rrc)
{
    const struct ho_delay *delay = &rrc->ran->handover->report_delay_ms;

    return ho_delay_is_set(delay) ? ho_delay_draw(rrc->ran->sim, delay, &rrc->handovers.rng) : 0;
}

/* The secondary node hears of its own cells over SRB3. */
static enum ho_group group_for(const struct ho_meas_id *meas)
{
    const struct ho_rrc *rrc = meas->rrc;

    return !ho_trigger_is_of_pcell(&meas->trigger) && rrc->ran->dual_connectivity->srb3
               ? ho_secondary_on(rrc, ho_meas_serving(meas)->cell->carrier)->link->mac.group
               : HO_MCG;
}

bool ho_report_send(struct ho_meas_id *meas, enum ho_reason reason)
{
    struct ho_rrc *rrc = meas->rrc;
    const struct ho_link *serving = ho_meas_serving(meas);
    enum ho_group group = group_for(meas);
    bool lost = !ho_meas_is_condition(meas) && !ho_reports_by_air(rrc, group) &&
                !ho_reaches_group(rrc, group);

    if (lost && meas->unsent) /* its loss is told once, however often it is tried again */
        return false;

    struct ho_report report = {
        .sent = ho_rrc_now(rrc),
        .ue = rrc->ue->object.id,
        .trigger = meas->id,
        .event = meas->trigger.event,
        .reason = reason,
        .position_m = reported_position(rrc),
    };

    report.velocity_mps = rrc->leg->velocity_mps;
    read_cell(meas, serving->index, &report.serving);
    list_neighbours(meas, &report);
    if (ho_meas_is_condition(meas))
        return !report.count ||
               (meas->id ? ho_pscell_condition : ho_handover_condition)(rrc, &report.neighbours[0]);
    if (lost) {
        ho_rrc_event(rrc, HO_MEAS_KIND(meas, "report_lost"), serving->cell,
                     ho_cell_by_id(rrc->ran->scenario, report.neighbours[0].cell),
                     ho_event_name(report.event));
        return false;
    }
    for (int i = 0; meas->trigger.triggering_cells && i < report.count; i++)
        meas->entries[index_of(rrc, key_of(0, report.neighbours[i].cell))].reported = true;
    ho_policy_post_report(rrc, group, &report);
    return true;
}
