#include "models/rrc/l3_filter.h"

#include "models/rrc/predictor_host.h"
#include "models/rrc/rrc.h"

void ho_l3_lay_out(struct ho_rrc *rrc, struct ho_slab *slab)
{
    for (int q = 0; q < HO_QUANTITIES; q++)
        rrc->l3.filtered[q] = ho_carve(slab, ho_padded_count(rrc->ran->radio), sizeof(float));
    if (rrc->ran->predictor_host)
        ho_predictor_lay_out(rrc, slab);
}

void ho_l3_forget(struct ho_rrc *rrc, int index)
{
    rrc->phy->l1.raw_dbm[index] = NAN;
    for (int q = 0; q < HO_QUANTITIES; q++)
        rrc->l3.filtered[q][index] = NAN;
    if (rrc->l3.prediction)
        rrc->l3.prediction->cells[index] = (struct ho_predicted_cell){ 0 };
}

HO_INLINE void filter(float *filtered, const ho_lanes value, float weight, int count)
{
    HO_EACH_LANE (i) {
        float old = filtered[i], next = ho_l3_next(old, value[i], weight);

        filtered[i] = i < count ? next : old;
    }
}

HO_INLINE void measure(struct ho_rrc *rrc, const struct ho_freq_layer *layer, float weight,
                       int thread)
{
    float *const *values = ho_l1_measure(rrc->phy, layer, thread);
    int end = layer->first_tracked + layer->tracked_count;

    for (int s = layer->first_tracked; s < end; s += HO_LANES)
        for (int q = 0; q < HO_QUANTITIES; q++) {
            _Alignas(64) ho_lanes value;

            HO_EACH_LANE (i)
                value[i] = values[q][s + i];
            filter(rrc->l3.filtered[q] + s, value, weight, end - s);
        }
}

static bool serves(const struct ho_rrc *rrc, int index)
{
    for (const struct ho_link *link = rrc->phy->links; link; link = link->next)
        if (link->cell && link->index == index)
            return true;
    return false;
}

static void apply_s_measure(struct ho_rrc *rrc)
{
    int serving = ho_pcell_link(rrc)->index;

    rrc->l3.above_s_measure =
        ho_pcell(rrc) && rrc->l3.filtered[HO_RSRP][serving] >= rrc->ran->measurement->s_measure_dbm;
    for (int s = 0; rrc->l3.above_s_measure && s < rrc->ran->radio->tracked_count; s++)
        if (!serves(rrc, s))
            ho_l3_forget(rrc, s);
}

HO_VECTOR void ho_l3_tick(struct ho_rrc *rrc, int thread)
{
    const struct ho_measurement *measurement = rrc->ran->measurement;
    struct ho_gaps *gaps = &rrc->gaps;

    if (!ho_l1_tick(rrc->phy, thread))
        return;
    HO_EACH (layer, rrc->ran->scenario->layers) {
        const struct ho_carrier *carrier = &(*layer)->carrier;
        int first = (*layer)->first_tracked, end = first + (*layer)->tracked_count;
        bool each_period = !measurement->gaps || carrier == gaps->home || !gaps->home ||
                           (rrc->secondaries && ho_receives_on(rrc, carrier));

        if (each_period && rrc->l3.prediction)
            ho_predictor_tick(rrc, *layer, thread);
        else if (each_period)
            measure(rrc, *layer, measurement->filter_weight[carrier->fr2], thread);
        else if (ho_pcell(rrc) ? !(gaps->open && ho_meas_covers(rrc, carrier))
                               : ho_gaps_lapsed(rrc, carrier))
            for (int s = first; s < end; s++)
                ho_l3_forget(rrc, s);
        else if (gaps->open && ho_gaps_next_result(rrc, carrier) <= ho_rrc_now(rrc))
            measure(rrc, *layer,
                    ho_filter_weight(measurement, carrier->fr2, ho_gaps_interval(rrc, carrier)),
                    thread);
        else
            for (int s = first; s < end; s++)
                rrc->phy->l1.raw_dbm[s] = NAN;
    }
    if (gaps->open)
        gaps->served_until = ho_rrc_now(rrc);
    apply_s_measure(rrc);
    if (rrc->l3.prediction)
        ho_prediction_score(rrc);
}

float ho_l3_actual_dbm(const struct ho_rrc *rrc, int index)
{
    const struct ho_ue_prediction *prediction = rrc->l3.prediction;

    return prediction && prediction->cells[index].next_tick >= ho_present_tick(rrc->ran) &&
                   prediction->cells[index].ticks
               ? prediction->cells[index].dbm[HO_ACTUAL]
               : rrc->l3.filtered[HO_RSRP][index];
}

void ho_l3_publish(const struct ho_rrc *rrc)
{
    const struct ho_phy *phy = rrc->phy;

    if (!phy->l1.fresh || !ho_heard(rrc->ran->outlets.measurement))
        return;
    for (int s = 0; s < phy->radio->tracked_count; s++)
        if (!isnan(phy->l1.raw_dbm[s]))
            ho_publish(rrc->ran->outlets.measurement,
                       &(struct ho_measurement_record){ ho_to_ms(ho_rrc_now(rrc)), phy->ue,
                                                        phy->tracked.ids[s], phy->l1.raw_dbm[s],
                                                        rrc->l3.filtered[HO_RSRP][s] });
}
