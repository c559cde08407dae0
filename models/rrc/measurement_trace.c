#include "models/rrc/measurement_trace.h"

#include "models/network/ue.h"

void ho_survey_trigger(struct ho_world *world, int ue, int number, const struct ho_trigger *trigger)
{
    struct ho_trigger_record record = { .t_ms = ho_to_ms(ho_now(world)),
                                        .ue = ue,
                                        .configuration = number,
                                        .threshold = NAN,
                                        .threshold2 = NAN,
                                        .s_measure_dbm = world->measurement->s_measure_dbm };

    if (trigger) {
        record.event = ho_event_name(trigger->event);
        record.quantity = (const char *[]){ "rsrp", "rsrq", "sinr" }[trigger->quantity];
        record.offset_db = trigger->offset_db;
        record.hysteresis = trigger->hysteresis_db + trigger->hysteresis_m;
        record.ttt_ms = trigger->ttt_ms;
        record.carriers =
            (const char *[]){ "all", "serving", "other", "needed" }[trigger->carriers];
        record.carrier = trigger->carrier ? trigger->carrier->object.id : 0;
        record.triggering_cells = trigger->triggering_cells;
        record.unfiltered = trigger->unfiltered;
    }
    if (trigger && trigger->event != HO_PERIODIC && trigger->event != HO_A3) {
        bool power = trigger->quantity == HO_RSRP;
        double level = power ? trigger->threshold_dbm : trigger->threshold_db;

        record.threshold = trigger->event >= HO_H1 ? trigger->threshold_m : level;
        if (trigger->event == HO_A5 || trigger->event == HO_B2)
            record.threshold2 = power ? trigger->threshold2_dbm : trigger->threshold2_db;
    }
    ho_publish(ho_outlet(&world->sim->bus, &ho_trigger_topic), &record);
}

static const struct ho_trigger *first_trigger(const struct ho_ue *ue)
{
    for (int id = 1; id < ue->watches.end; id++)
        if (ue->watches.by_id[id] && ue->watches.by_id[id]->active)
            return &ue->watches.by_id[id]->trigger;
    return NULL;
}

/* Whether this period brought no value, and an older one does not show the cell as stronger. */
static bool overlooked(const struct ho_ue *ue, int slot)
{
    const float *dbm = ue->meter.filtered[HO_RSRP];

    return isnan(ue->meter.raw_dbm[slot]) && !(dbm[slot] > dbm[ue->link.slot]);
}

static void publish_unmeasured(const struct ho_ue *ue, int slot, double t_ms)
{
    const struct ho_cell *cell = ue->view.cells[slot];
    struct ho_unmeasured_record record = {
        t_ms, ue->object.id, cell->object.id, ho_view_dbm(ue)[slot], "new", NAN,
    };

    if (!ho_watches_cover(ue, cell->carrier))
        record.reason = ho_watches_could_cover(ue, cell->carrier, true) ? "gaps_closed" : "carrier";
    else if (ue->meter.idle)
        record.reason = "s_measure";
    else if (ue->gaps.open) {
        record.reason = "gap";
        record.due_ms = ho_to_ms(ho_gaps_next_result(ue, cell->carrier));
    }
    ho_publish(ho_outlet(&ue->world->sim->bus, &ho_unmeasured_topic), &record);
}

/* The best slot so far. Where it lies cannot be predicted, so it is kept without a branch. */
struct best {
    int slot;
    float rank;
};

static struct best best_of(const struct ho_ue *ue, const struct ho_carrier *carrier,
                           const float *levels, struct best best)
{
    for (int s = carrier->first_slot; s < carrier->first_slot + carrier->slot_count; s++) {
        float rank = levels[s] + (float)(ue->view.cells[s]->cio_db + carrier->offset_db);

        rank = s == ue->link.slot ? -INFINITY : rank;
        best.slot = rank > best.rank ? s : best.slot;
        best.rank = rank > best.rank ? rank : best.rank;
    }
    return best;
}

void ho_survey_cells(const struct ho_ue *ue, struct ho_sample_record *sample)
{
    sample->level = sample->neighbour_level = NAN;
    if (!ue->link.cell || !ue->meter.fresh)
        return;

    const struct ho_trigger *trigger = first_trigger(ue);
    const float *levels = ue->meter.filtered[trigger ? trigger->quantity : HO_RSRP];
    int serving = ue->link.slot, missed = serving;
    struct best best = { serving, -INFINITY };

    HO_EACH (each, ue->world->carriers) {
        const struct ho_carrier *carrier = *each;
        bool covered = !trigger || ho_watches_cover(ue, carrier);

        if (covered)
            best = best_of(ue, carrier, levels, best);
        if (covered && carrier == ue->gaps.home && !ue->meter.idle)
            continue; /* it is measured in every period */
        for (int s = carrier->first_slot; s < carrier->first_slot + carrier->slot_count; s++)
            if ((!covered || overlooked(ue, s)) && ho_view_dbm(ue)[s] > ho_view_dbm(ue)[missed])
                missed = s;
    }
    sample->level = levels[serving];
    if (best.slot != serving) {
        sample->neighbour = ue->view.cells[best.slot]->object.id;
        sample->neighbour_level = levels[best.slot];
    }
    if (trigger && missed != serving)
        publish_unmeasured(ue, missed, sample->t_ms);
}
