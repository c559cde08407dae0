#include "models/rrc/prediction_score.h"

#include "models/rrc/event_conditions.h"
#include "models/rrc/predictor_host.h"
#include "models/rrc/rrc.h"

#include <stdlib.h>

static struct ho_prediction_totals *totals_of(const struct ho_rrc *rrc)
{
    return &rrc->ran->predictor_host->totals[rrc->phy->ue - 1];
}

static void score_levels(const struct ho_rrc *rrc, int64_t tick)
{
    struct ho_prediction_totals *totals = totals_of(rrc);

    for (int s = 0; s < rrc->ran->radio->tracked_count; s++) {
        const struct ho_predicted_cell *cell = &rrc->l3.prediction->cells[s];
        float error_db = ho_stream_dbm(cell, HO_PREDICTED, tick) - cell->dbm[HO_ACTUAL];

        if (isfinite(error_db)) {
            totals->error_db += fabsf(error_db);
            totals->predictions++;
        }
    }
}

static const struct ho_trigger *first_a3(const struct ho_rrc *rrc)
{
    for (int id = 1; id < rrc->meas_config.end && id <= HO_MAX_TRIGGERS; id++) {
        const struct ho_meas_id *meas = ho_meas_id(rrc, id);

        if (meas && meas->active && ho_meas_is_for_handover(meas) && meas->trigger.event == HO_A3 &&
            meas->trigger.quantity == HO_RSRP)
            return &meas->trigger;
    }
    return NULL;
}

/* Each event matches at most one of the other stream. */
static void fire(struct ho_rrc *rrc, int index, enum ho_stream stream)
{
    struct ho_ue_prediction *ue = rrc->l3.prediction;
    struct ho_scored_event *own = &ue->cells[index].events[stream],
                           *other = &ue->cells[index].events[!stream];
    ho_time match = ho_ms(rrc->ran->predictor_host->settings->match_ms);
    struct ho_reference_ue *reference = &ue->reference;

    if (stream == HO_ACTUAL && !reference->target) {
        reference->target = rrc->phy->tracked.cells[index];
        reference->change = own->due + match;
    }
    if (own->due < rrc->ran->scenario->warmup)
        return;
    totals_of(rrc)->events[stream]++;
    own->fired = own->due;
    own->unmatched = !(other->unmatched && llabs(own->fired - other->fired) <= match);
    if (!own->unmatched) {
        other->unmatched = false;
        totals_of(rrc)->matched++;
    }
}

static void expire_by(struct ho_rrc *rrc, int index, enum ho_stream stream, ho_time until)
{
    struct ho_scored_event *event = &rrc->l3.prediction->cells[index].events[stream];

    if (event->state == HO_EVENT_IDLE || event->due > until)
        return;
    if (event->state == HO_EVENT_TIMING)
        fire(rrc, index, stream);
    event->state = event->state == HO_EVENT_TIMING ? HO_EVENT_LISTED : HO_EVENT_IDLE;
    event->due = HO_NEVER;
}

/* As a measId does: entering and leaving each take the time-to-trigger. */
static void test_stream(struct ho_rrc *rrc, const struct ho_trigger *trigger, int serving,
                        enum ho_stream stream, ho_time ttt)
{
    struct ho_predicted_cell *cells = rrc->l3.prediction->cells;
    struct ho_cell *const *tracked = rrc->phy->tracked.cells;
    int64_t tick = ho_present_tick(rrc->ran);
    ho_time now = ho_rrc_now(rrc);
    struct ho_condition condition =
        ho_condition_of(trigger, cells[serving].dbm[stream], ho_cell_offset_db(tracked[serving]));

    for (int s = 0; s < rrc->ran->radio->tracked_count; s++) {
        struct ho_scored_event *event = &cells[s].events[stream];

        if (s == serving || isnan(ho_stream_dbm(&cells[s], HO_ACTUAL, tick)) ||
            !ho_trigger_covers(trigger, tracked[serving]->carrier, tracked[s]->carrier))
            continue;

        double margin =
            ho_condition_margin(condition, cells[s].dbm[stream] + ho_cell_offset_db(tracked[s]) +
                                               ho_pair_offset_db(&rrc->ran->pair_offsets,
                                                                 tracked[serving], tracked[s]));

        expire_by(rrc, s, stream, now - 1);
        if (event->state == HO_EVENT_LISTED)
            event->due =
                margin >= -trigger->hysteresis_db ? HO_NEVER : ho_earlier(event->due, now + ttt);
        else if (!(margin > trigger->hysteresis_db))
            event->state = HO_EVENT_IDLE;
        else if (event->state == HO_EVENT_IDLE) {
            event->state = HO_EVENT_TIMING;
            event->due = now + ttt;
        }
        expire_by(rrc, s, stream, now);
    }
}

static void move_reference(struct ho_rrc *rrc, const struct ho_cell *cell)
{
    rrc->l3.prediction->reference = (struct ho_reference_ue){ .serving = cell };
    for (int s = 0; s < rrc->ran->radio->tracked_count; s++)
        for (int stream = 0; stream < HO_STREAMS; stream++)
            rrc->l3.prediction->cells[s].events[stream] = (struct ho_scored_event){ 0 };
}

/* Its cell's index, or -1 if the real UE no longer measures that. */
static int find_reference(const struct ho_rrc *rrc, int64_t tick)
{
    const struct ho_ue_prediction *ue = rrc->l3.prediction;

    for (int s = 0; ue->reference.serving && s < rrc->ran->radio->tracked_count; s++)
        if (rrc->phy->tracked.cells[s] == ue->reference.serving)
            return isnan(ho_stream_dbm(&ue->cells[s], HO_ACTUAL, tick)) ? -1 : s;
    return -1;
}

void ho_prediction_score(struct ho_rrc *rrc)
{
    const struct ho_reference_ue *reference = &rrc->l3.prediction->reference;
    const struct ho_trigger *trigger = first_a3(rrc);
    double reference_ttt_ms = rrc->ran->predictor_host->settings->reference_ttt_ms;
    int64_t tick = ho_present_tick(rrc->ran);

    if (ho_rrc_now(rrc) >= rrc->ran->scenario->warmup && ho_present_lead(rrc->ran))
        score_levels(rrc, tick);
    if (!trigger || find_reference(rrc, tick) < 0)
        move_reference(rrc, ho_pcell(rrc));

    int serving = find_reference(rrc, tick);

    if (!trigger || serving < 0)
        return;
    test_stream(rrc, trigger, serving, HO_PREDICTED, ho_ms(trigger->ttt_ms));
    test_stream(rrc, trigger, serving, HO_ACTUAL,
                ho_ms(isnan(reference_ttt_ms) ? trigger->ttt_ms : reference_ttt_ms));
    if (reference->target && ho_rrc_now(rrc) >= reference->change)
        move_reference(rrc, reference->target);
}

void ho_prediction_finish(struct ho_ran *ran)
{
    struct ho_prediction_totals sum = { 0 };

    for (int i = 0; i < ran->scenario->ues.count; i++) {
        const struct ho_prediction_totals *totals = &ran->predictor_host->totals[i];

        sum.error_db += totals->error_db;
        sum.predictions += totals->predictions;
        sum.matched += totals->matched;
        for (int stream = 0; stream < HO_STREAMS; stream++)
            sum.events[stream] += totals->events[stream];
    }

    double predicted = (double)sum.events[HO_PREDICTED], actual = (double)sum.events[HO_ACTUAL];

    ho_metric_or_null(ran->sim, 0, "rsrp_error_db", sum.error_db / (double)sum.predictions);
    ho_metric(ran->sim, 0, "predicted_events", predicted);
    ho_metric(ran->sim, 0, "actual_events", actual);
    ho_metric(ran->sim, 0, "matched_events", (double)sum.matched);
    ho_metric_or_null(ran->sim, 0, "event_f1", 2 * (double)sum.matched / (predicted + actual));
}
