#include "models/rrc/predictor_host.h"

#include "core/lua/script.h"
#include "models/rrc/rrc.h"

#include <string.h>

HO_TOPIC(predicted, HO_PREDICTED_FIELDS, "predictions", HO_LEVEL_FULL,
         "Each L3 RSRP that a predictor gave, once the time that it was for has come.");

#define TASK_PART "task"
#define TASK_FORM "text/1"

static int count_ahead_ticks(const struct ho_ran *ran, const struct ho_prediction *settings)
{
    ho_time period = ran->scenario->period, ahead = ho_ms(settings->ahead_ms);

    if (ahead % period || ahead / period > HO_MOST_AHEAD_TICKS)
        ho_refuse(ran->sim, settings,
                  "prediction.ahead_ms (%g) must be a whole number of measurement periods (%g ms), "
                  "up to %d",
                  settings->ahead_ms, ho_to_ms(period), HO_MOST_AHEAD_TICKS);
    return (int)(ahead / period);
}

void ho_predictor_prepare(struct ho_ran *ran)
{
    struct ho_sim *sim = ran->sim;
    const struct ho_prediction *settings = ho_script_section(sim, &ho_prediction_module);
    ho_time period = ran->scenario->period;

    if (!settings->predictor && (settings->ahead_ms > 0 || settings->skipped_periods))
        ho_refuse(sim, settings,
                  "prediction.%s needs a prediction.predictor, such as hold or linear",
                  settings->skipped_periods ? "skipped_periods" : "ahead_ms");
    if (!settings->predictor)
        return;

    struct ho_predictor_host *host = ran->predictor_host = ho_alloc(&sim->scope, sizeof *host);
    int stride = settings->skipped_periods + 1;

    *host = (struct ho_predictor_host){
        .settings = settings,
        .model = ho_module_of(settings->predictor),
        .task = { sim, ran->scenario->threads.count, ho_to_ms(stride * period) },
        .ahead_ticks = count_ahead_ticks(ran, settings),
        .stride_ticks = stride,
        .outlet = ho_outlet(&sim->bus, &ho_predicted_topic),
        .totals = ho_alloc(&sim->scope, ran->scenario->ues.count * sizeof *host->totals),
    };
    for (int fr2 = 0; fr2 < 2; fr2++)
        host->weight[fr2] = ho_filter_weight(ran->measurement, fr2, stride * period);
    for (int age = !host->ahead_ticks; age < stride; age++)
        host->task.lead_ms[host->task.lead_count++] = ho_to_ms((host->ahead_ticks + age) * period);
    if (!host->task.lead_count)
        ho_note(sim, "the predictor has nothing to predict without prediction.ahead_ms or "
                     "skipped_periods");
    else if (host->model->start && !host->model->load)
        host->model->start(settings->predictor, &host->task);
}

void ho_predictor_lay_out(struct ho_rrc *rrc, struct ho_slab *slab)
{
    size_t cells = rrc->ran->radio->tracked_count * sizeof(struct ho_predicted_cell);

    rrc->l3.prediction = ho_carve(slab, 1, sizeof(struct ho_ue_prediction) + cells);
}

void *ho_learned_predictor(const struct ho_ran *ran)
{
    const struct ho_predictor_host *host = ran->predictor_host;

    return host && host->model->load && host->task.lead_count ? host->settings->predictor : NULL;
}

static const char *describe_task(const struct ho_ran *ran)
{
    const struct ho_prediction *settings = ran->predictor_host->settings;

    return ho_format(
        &ran->sim->scope,
        "measurement.period_ms=%g prediction.ahead_ms=%g prediction.skipped_periods=%d",
        ran->measurement->period_ms, settings->ahead_ms, settings->skipped_periods);
}

void ho_predictor_train(struct ho_ran *ran, const struct ho_prediction_examples *examples,
                        struct ho_knowledge *knowledge)
{
    const struct ho_predictor_host *host = ran->predictor_host;
    const char *task = describe_task(ran);

    if (!examples->list.count)
        ho_refuse(ran->sim, host->settings->predictor,
                  "%s has nothing to learn from: no UE measured a cell for %g ms",
                  ho_module_path(&host->model->module).text,
                  host->task.lead_ms[host->task.lead_count - 1]);
    ho_know_part(knowledge, TASK_PART, TASK_FORM, task, strlen(task));
    ho_know_figure(knowledge, "training_examples", NAN, examples->list.count);
    host->model->train(host->settings->predictor, &host->task, examples->list.at,
                       examples->list.count, knowledge);
}

void ho_predictor_load(struct ho_ran *ran, const struct ho_knowledge *knowledge)
{
    const struct ho_predictor_host *host = ran->predictor_host;
    const char *trained = ho_known_part(&ran->sim->scope, knowledge, TASK_PART, TASK_FORM)->bytes;

    if (strcmp(trained, describe_task(ran)) != 0)
        ho_raise(&ran->sim->scope, HO_BAD_INPUT, "%s was trained for %.200s, but this run has %s",
                 knowledge->source, trained, describe_task(ran));
    if (host->model->start)
        host->model->start(host->settings->predictor, &host->task);
    host->model->load(host->settings->predictor, &host->task, knowledge);
}

static void shift_in(float *values, int count, float newest)
{
    for (int i = 0; i < HO_HISTORY - 1; i++)
        values[i] = count ? values[i + 1] : newest;
    values[HO_HISTORY - 1] = newest;
}

static void measure(struct ho_predicted_cell *cell, float *const *values, int index, float weight)
{
    struct ho_rsrp_history *history = &cell->history;

    for (int q = 0; q < HO_QUANTITIES; q++)
        cell->own[q] = ho_l3_next(cell->measured ? cell->own[q] : NAN, values[q][index], weight);
    cell->measured = true;
    shift_in(history->raw_dbm, history->count, values[HO_RSRP][index]);
    shift_in(history->filtered_dbm, history->count, cell->own[HO_RSRP]);
    history->count =
        isfinite(cell->own[HO_RSRP]) ? history->count + (history->count < HO_HISTORY) : 0;
}

static void predict(const struct ho_predictor_host *host, struct ho_predicted_cell *cells,
                    int count, int thread)
{
    struct ho_rsrp_history histories[HO_MOST_HISTORIES];
    struct ho_forecast forecasts[HO_MOST_HISTORIES];
    int asked = 0;

    for (int i = 0; i < count; i++)
        if (cells[i].history.count) {
            for (int lead = 0; lead < HO_MOST_LEADS; lead++)
                forecasts[asked].dbm[lead] = NAN;
            histories[asked++] = cells[i].history;
        }
    if (asked && host->task.lead_count && !host->examples)
        host->model->predict(host->settings->predictor, &host->task, histories, forecasts, asked,
                             thread);
    for (int i = count - 1; i >= 0; i--)
        if (cells[i].history.count)
            cells[i].forecast = forecasts[--asked];
}

/* What events are given, `age` ticks after a measurement. */
static float tell_dbm(const struct ho_predictor_host *host, const struct ho_predicted_cell *cell,
                      int age)
{
    int lead = age - !host->ahead_ticks;

    if (lead >= 0 && cell->history.count && isfinite(cell->forecast.dbm[lead]))
        return cell->forecast.dbm[lead];
    return cell->measured ? cell->own[HO_RSRP] : NAN;
}

void ho_predictor_tick(struct ho_rrc *rrc, const struct ho_freq_layer *layer, int thread)
{
    const struct ho_predictor_host *host = rrc->ran->predictor_host;
    struct ho_predicted_cell *cells = rrc->l3.prediction->cells;
    float *const *values = ho_l1_measure(rrc->phy, layer, thread);
    int64_t tick = ho_present_tick(rrc->ran);
    int first = layer->first_tracked, end = first + layer->tracked_count;
    int age = (int)(tick % host->stride_ticks), ring = host->ahead_ticks + 1;
    bool fr2 = layer->carrier.fr2;

    for (int s = first; s < end; s++) {
        struct ho_predicted_cell *cell = &cells[s];

        if (cell->next_tick != tick)
            *cell = (struct ho_predicted_cell){ 0 };
        cell->dbm[HO_ACTUAL] =
            ho_l3_next(cell->ticks ? cell->dbm[HO_ACTUAL] : NAN, values[HO_RSRP][s],
                       rrc->ran->measurement->filter_weight[fr2]);
        cell->next_tick = tick + 1;
        cell->ticks += cell->ticks < ring;
        if (!age)
            measure(cell, values, s, host->weight[fr2]);
    }
    for (int s = first; !age && s < end; s += HO_MOST_HISTORIES)
        predict(host, cells + s, end - s < HO_MOST_HISTORIES ? end - s : HO_MOST_HISTORIES, thread);
    for (int s = first; s < end; s++) {
        struct ho_predicted_cell *cell = &cells[s];
        float told = cell->told_dbm[tick % ring] = tell_dbm(host, cell, age);

        cell->dbm[HO_PREDICTED] = cell->ticks == ring ? cell->told_dbm[(tick + 1) % ring] : NAN;
        for (int q = 0; cell->measured && q < HO_QUANTITIES; q++)
            rrc->l3.filtered[q][s] = q == HO_RSRP ? told : cell->own[q];
    }
}

/* A cell has one example open at a time, since those that overlap say much the same. */
static void gather_example(const struct ho_predictor_host *host, struct ho_predicted_cell *cell,
                           int64_t tick)
{
    float actual_dbm = ho_stream_dbm(cell, HO_ACTUAL, tick);
    int64_t lead = host->task.lead_count - 1 - (cell->example_end - tick);

    if (!isfinite(actual_dbm)) {
        cell->example_end = 0;
        return;
    }
    if (cell->example_end && lead >= 0)
        cell->example.actual.dbm[lead] = actual_dbm;
    if (cell->example_end && cell->example_end == tick) {
        HO_PUSH(host->examples->scope, host->examples->list, cell->example);
        cell->example_end = 0;
    }
    if (!cell->example_end && cell->history.count && tick % host->stride_ticks == 0) {
        cell->example.history = cell->history;
        cell->example_end = tick + host->ahead_ticks + host->stride_ticks - 1;
    }
}

void ho_predictor_publish(struct ho_rrc *rrc)
{
    const struct ho_ran *ran = rrc->ran;
    const struct ho_predictor_host *host = ran->predictor_host;

    if (!host->examples && !(ho_heard(host->outlet) && ho_present_lead(ran)))
        return;

    int64_t tick = ho_present_tick(ran);

    for (int s = 0; s < ran->radio->tracked_count; s++) {
        struct ho_predicted_cell *cell = &rrc->l3.prediction->cells[s];

        if (host->examples)
            gather_example(host, cell, tick);
        else if (isfinite(ho_stream_dbm(cell, HO_PREDICTED, tick)))
            ho_publish(host->outlet,
                       &(struct ho_predicted_record){
                           ho_to_ms(ho_rrc_now(rrc)), rrc->phy->ue, rrc->phy->tracked.ids[s],
                           ho_to_ms(ho_present_lead(ran) * ran->scenario->period),
                           cell->dbm[HO_PREDICTED], cell->dbm[HO_ACTUAL] });
    }
}
