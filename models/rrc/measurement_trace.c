#include "models/rrc/measurement_trace.h"

#include "models/phy/rlm.h"
#include "models/rrc/event_conditions.h"
#include "models/rrc/secondary.h"

static void add_bars(const struct ho_trigger *trigger, struct ho_trigger_record *record)
{
    struct ho_condition condition = ho_condition_of(trigger, 0, 0);
    double bar = condition.bar + condition.sign * trigger->hysteresis_db;

    if (ho_event_has_neighbours(trigger->event))
        *(ho_event_is_on_lead(trigger->event) ? &record->lead_above : &record->neighbour_above) =
            bar;
    else if (!ho_event_is_on_height(trigger->event))
        *(condition.sign > 0 ? &record->serving_above : &record->serving_below) = bar;
    if (isfinite(condition.cap))
        record->serving_below = condition.cap - trigger->hysteresis_db;
    record->cio_from_lte = ho_condition_counts_cio(trigger->event, HO_LTE);
}

void ho_publish_trigger(struct ho_ran *ran, int ue, int number, const struct ho_trigger *trigger)
{
    struct ho_trigger_record record = { .t_ms = ho_to_ms(ho_now(ran->scenario)),
                                        .ue = ue,
                                        .configuration = number,
                                        .threshold = NAN,
                                        .threshold2 = NAN,
                                        .serving_above = NAN,
                                        .serving_below = NAN,
                                        .neighbour_above = NAN,
                                        .lead_above = NAN,
                                        .s_measure_dbm = ran->measurement->s_measure_dbm };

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
        record.serving =
            (const char *[]){ "pcell", "pscell",
                              "scell" }[trigger->event == HO_A6 ? HO_OF_SCELL : trigger->serving];
        record.unfiltered = trigger->unfiltered;
        record.threshold = ho_trigger_threshold(trigger);
        record.threshold2 = ho_trigger_threshold2(trigger);
        add_bars(trigger, &record);
    }
    ho_publish(ho_outlet(&ran->sim->bus, &ho_trigger_topic), &record);
}

static const struct ho_trigger *first_trigger(const struct ho_rrc *rrc)
{
    for (int id = 1; id < rrc->meas_config.end; id++) {
        const struct ho_meas_id *meas = ho_meas_id(rrc, id);

        if (meas && meas->active && ho_meas_is_for_handover(meas))
            return &meas->trigger;
    }
    return NULL;
}

/* Whether this period brought no value, and an older one does not show the cell as stronger. */
static bool overlooked(const struct ho_rrc *rrc, int index)
{
    const float *dbm = rrc->l3.filtered[HO_RSRP];

    return isnan(rrc->phy->l1.raw_dbm[index]) && !(dbm[index] > dbm[ho_pcell_link(rrc)->index]);
}

static void publish_unmeasured(const struct ho_rrc *rrc, int index, double t_ms)
{
    const struct ho_cell *cell = rrc->phy->tracked.cells[index];
    struct ho_unmeasured_record record = {
        t_ms, rrc->ue->object.id, cell->object.id, ho_tracked_dbm(rrc->phy)[index], "new", NAN,
    };

    if (!ho_meas_could_cover(rrc, cell->carrier, rrc->gaps.serving_poor))
        record.reason = ho_meas_could_cover(rrc, cell->carrier, true) ? "gaps_closed" : "carrier";
    else if (rrc->l3.above_s_measure)
        record.reason = "s_measure";
    else if (rrc->gaps.open) {
        record.reason = "gap";
        record.due_ms = ho_to_ms(ho_gaps_next_result(rrc, cell->carrier));
    }
    ho_publish(ho_outlet(&rrc->ran->sim->bus, &ho_unmeasured_topic), &record);
}

/* The best index so far. Where it lies cannot be predicted, so it is kept without a branch. */
struct best {
    int index;
    float rank;
};

static struct best best_of(const struct ho_rrc *rrc, const struct ho_freq_layer *layer,
                           const float *levels, struct best best)
{
    for (int s = layer->first_tracked; s < layer->first_tracked + layer->tracked_count; s++) {
        const struct ho_cell *cell = rrc->phy->tracked.cells[s];
        float rank =
            levels[s] + (float)(ho_cell_offset_db(cell) +
                                ho_pair_offset_db(&rrc->ran->pair_offsets, ho_pcell(rrc), cell));

        rank = s == ho_pcell_link(rrc)->index ? -INFINITY : rank;
        best.index = rank > best.rank ? s : best.index;
        best.rank = rank > best.rank ? rank : best.rank;
    }
    return best;
}

static void add_levels(const struct ho_rrc *rrc, struct ho_sample_record *sample)
{
    sample->level = sample->neighbour_level = NAN;
    if (!ho_pcell(rrc) || !rrc->phy->l1.fresh)
        return;

    const struct ho_trigger *trigger = first_trigger(rrc);
    const float *levels = rrc->l3.filtered[trigger ? trigger->quantity : HO_RSRP];
    int serving = ho_pcell_link(rrc)->index, missed = serving;
    struct best best = { serving, -INFINITY };

    HO_EACH (each, rrc->ran->scenario->layers) {
        const struct ho_freq_layer *layer = *each;
        bool covered =
            !trigger || ho_meas_could_cover(rrc, &layer->carrier, rrc->gaps.serving_poor);

        if (layer->carrier.scg_only && &layer->carrier != rrc->gaps.home)
            continue;
        if (covered)
            best = best_of(rrc, layer, levels, best);
        if (covered && &layer->carrier == rrc->gaps.home && !rrc->l3.above_s_measure)
            continue; /* it is measured in every period */
        for (int s = layer->first_tracked; s < layer->first_tracked + layer->tracked_count; s++)
            if ((!covered || overlooked(rrc, s)) &&
                ho_tracked_dbm(rrc->phy)[s] > ho_tracked_dbm(rrc->phy)[missed])
                missed = s;
    }
    sample->level = levels[serving];
    if (best.index != serving) {
        sample->neighbour = rrc->phy->tracked.cells[best.index]->object.id;
        sample->neighbour_level = levels[best.index];
    }
    if (trigger && missed != serving)
        publish_unmeasured(rrc, missed, sample->t_ms);
}

static void publish_secondary_sample(const struct ho_secondary_cell *secondary, double t_ms)
{
    const struct ho_rrc *rrc = secondary->rrc;
    const struct ho_link *link = &secondary->serving.link;

    ho_publish(ho_outlet(&rrc->ran->sim->bus, &ho_secondary_sample_topic),
               &(struct ho_secondary_sample_record){
                   t_ms, rrc->ue->object.id, link->cell->object.id,
                   ho_role_name(ho_role_of(secondary)), secondary->link->mac.cell != NULL,
                   link->beam ? link->beam : 1, ho_tracked_dbm(rrc->phy)[link->index],
                   rrc->l3.filtered[HO_RSRP][link->index], link->sinr_db,
                   secondary->serving.claim.mbps });
}

void ho_publish_sample(struct ho_rrc *rrc)
{
    const struct ho_link *link = ho_pcell_link(rrc);
    struct ho_vector at = ho_rrc_position(rrc);
    struct ho_sample_record sample = {
        .t_ms = ho_to_ms(ho_rrc_now(rrc)),
        .ue = rrc->ue->object.id,
        .x_m = at.x,
        .y_m = at.y,
        .z_m = at.z,
        .cell = ho_cell_id(link->cell),
        .beam = link->cell && !link->beam ? 1 : link->beam,
        .rsrp_dbm = link->cell ? ho_tracked_dbm(rrc->phy)[link->index] : NAN,
        .sinr_db = link->cell ? link->sinr_db : NAN,
        .rate_mbps = ho_plane_rates(rrc->user_plane).mbps,
        .uplink_sinr_db = link->cell && link->sinr > 0
                              ? ho_mac_uplink_sinr_db(rrc->primary->claim.cell, rrc->phy, rrc->ue)
                              : NAN,
    };

    ho_rlm_means_db(link, &sample.out_sinr_db, &sample.in_sinr_db);
    add_levels(rrc, &sample);
    ho_publish(rrc->ran->outlets.sample, &sample);
    HO_EACH_SECONDARY (each, rrc)
        if (each->serving.link.cell)
            publish_secondary_sample(each, sample.t_ms);
}
