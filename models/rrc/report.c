#include "models/rrc/report.h"

#include "models/network/ue.h"
#include "models/phy/radio.h"
#include "models/rrc/policy_host.h"

/* TS 36.133, 9.1, and TS 38.133, 10.1: the least value, the step, and the greatest index. */
static const struct scale {
    float least, step, last;
} scales[2][HO_QUANTITIES] = {
    { { -141, 1, 97 }, { -20, 0.5F, 34 }, { -23.5F, 0.5F, 127 } },
    { { -157, 1, 126 }, { -43.5F, 0.5F, 127 }, { -23.5F, 0.5F, 127 } },
};

static void read_slot(const struct ho_watch *watch, int slot, struct ho_reading *reading)
{
    const struct ho_ue *ue = watch->ue;
    const struct ho_cell *cell = ue->view.cells[slot];
    const struct ho_mark *mark = &watch->marks[slot];

    reading->cell = ue->view.ids[slot];
    reading->load = cell->load;
    reading->entered = watch->marked && mark->cell == cell ? mark->entered : HO_NEVER;
    for (int q = 0; q < HO_QUANTITIES; q++) {
        float value = reading->value[q] = ue->meter.filtered[q][slot];

        if (ue->world->measurement->quantise && isfinite(value)) {
            const struct scale *scale = &scales[cell->carrier->rat != HO_LTE][q];
            float index = floorf((value - scale->least) / scale->step);

            reading->value[q] = scale->least + scale->step * fminf(fmaxf(index, 0), scale->last);
        }
    }
}

static bool belongs(const struct ho_watch *watch, const float *values, int slot)
{
    const struct ho_ue *ue = watch->ue;
    const struct ho_mark *mark = &watch->marks[slot];

    if (slot == ue->link.slot || !isfinite(values[slot]))
        return false;
    if (!ho_event_has_neighbours(watch->trigger.event))
        return true;
    return mark->listed && mark->cell == ue->view.cells[slot] &&
           (watch->id || ho_handover_prepared(ue, mark->cell));
}

/* Greater for a stronger cell, or for an equal one with a lower id. Never 0. */
static uint64_t key_of(float value, int id)
{
    uint32_t bits = (uint32_t)(union ho_float_bits){ value + 0.0F }.bits;

    return (uint64_t)(bits ^ (bits >> 31 ? UINT32_MAX : 1U << 31)) << 32 | ~(uint32_t)id;
}

static int slot_of(const struct ho_ue *ue, uint64_t key)
{
    int id = (int)~(uint32_t)key, slot = 0;

    for (int s = 0; s < ue->world->radio->slot_count; s++)
        slot |= ue->view.ids[s] == id ? s : 0;
    return slot;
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

static void list_neighbours(const struct ho_watch *watch, struct ho_report *report)
{
    const struct ho_ue *ue = watch->ue;
    const float *values = ho_watch_values(watch);
    struct ranking sure = { 0 }, others = { 0 };

    HO_EACH (each, ue->world->carriers) {
        const struct ho_carrier *carrier = *each;
        uint64_t best = 0;

        if (watch->trigger.event == HO_PERIODIC &&
            !ho_trigger_covers(&watch->trigger, ue->link.cell->carrier, carrier))
            continue;
        for (int s = carrier->first_slot; s < carrier->first_slot + carrier->slot_count; s++)
            if (belongs(watch, values, s)) {
                uint64_t key = key_of(values[s], ue->view.ids[s]);

                rank(&others, key > best ? best : key);
                best = key > best ? key : best;
            }
        rank(watch->trigger.each_carrier ? &sure : &others, best);
    }
    for (int i = 0; !sure.keys[HO_MAX_NEIGHBOURS - 1] && i < HO_MAX_NEIGHBOURS; i++)
        rank(&sure, others.keys[i]);
    for (; report->count < HO_MAX_NEIGHBOURS && sure.keys[report->count]; report->count++)
        read_slot(watch, slot_of(ue, sure.keys[report->count]), &report->neighbours[report->count]);
}

/* The same error for all of a UE's reports in one period. */
static struct ho_vector reported_position(struct ho_ue *ue)
{
    struct ho_vector at = ho_ue_position(ue);
    double sigma_m = ue->world->measurement->position_error_m;

    if (sigma_m > 0) {
        struct ho_rng rng = ho_run_rng(ue->world->sim, "position error", ue->object.id, 0);

        rng.index = 2 * (uint64_t)(ho_now(ue->world) / ue->world->period);
        at.x += sigma_m * ho_normal(&rng);
        at.y += sigma_m * ho_normal(&rng);
    }
    return at;
}

void ho_report_publish(const struct ho_world *world, const struct ho_report *report)
{
    ho_publish(world->outlets.report,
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
               });
}

bool ho_report_send(struct ho_watch *watch, enum ho_reason reason)
{
    struct ho_ue *ue = watch->ue;
    bool lost = watch->id && !ho_monitor_reaches_source(ue);

    if (lost && watch->unsent) /* its loss is told once, however often it is tried again */
        return false;

    struct ho_report report = {
        .sent = ho_now(ue->world),
        .ue = ue->object.id,
        .trigger = watch->id,
        .event = watch->trigger.event,
        .reason = reason,
        .position_m = reported_position(ue),
    };

    report.velocity_mps = ue->leg.velocity_mps;
    read_slot(watch, ue->link.slot, &report.serving);
    list_neighbours(watch, &report);
    if (!watch->id)
        return !report.count || ho_handover_condition(ue, &report.neighbours[0]);
    if (lost) {
        ho_ue_event(ue, "report_lost", ue->link.cell,
                    ho_cell_by_id(ue->world, report.neighbours[0].cell),
                    ho_event_name(report.event));
        return false;
    }
    for (int i = 0; watch->trigger.triggering_cells && i < report.count; i++)
        watch->marks[slot_of(ue, key_of(0, report.neighbours[i].cell))].reported = true;
    ho_report_publish(ue->world, &report);
    ho_controller_post(ue, &report);
    return true;
}
