#include "models/config/measurement.h"

HO_PARAMS_OF(struct ho_measurement, HO_MEASUREMENT_PARAMS);

enum {
    USUAL_SAMPLE_MS = 40,
    USUAL_PERIOD_MS = 200,
    GAPS_HYSTERESIS_DB = 5,
    GAPS_SINR_HYSTERESIS_DB = 3
};

/* The coefficient refers to one intra-frequency measurement period (TS 38.331, 5.5.3.2), which in
 * FR2 is 24 SSB periods of 20 ms (TS 38.133, 9.2.5.2). */
float ho_filter_weight(const struct ho_measurement *measurement, bool fr2, ho_time interval)
{
    double kept = 1 - pow(2, -measurement->filter_k / 4), period_ms = measurement->filter_period_ms;

    if (isnan(period_ms))
        period_ms = fr2 ? 480 : 200;
    return (float)(1 - pow(kept, ho_to_ms(interval) / period_ms));
}

static void make(struct ho_sim *sim, void *self)
{
    params *p = self;

    if (isnan(p->period_ms))
        p->period_ms = fmax(USUAL_PERIOD_MS, p->sample_ms);
    if (isnan(p->sample_ms))
        p->sample_ms = fmin(USUAL_SAMPLE_MS, p->period_ms);
    if (p->sample_ms > p->period_ms)
        ho_refuse(sim, p, "measurement.sample_ms (%g) cannot be longer than period_ms (%g)",
                  p->sample_ms, p->period_ms);
    if (p->gap_length_ms >= p->gap_period_ms)
        ho_refuse(sim, p, "measurement.gap_length_ms (%g) must be shorter than gap_period_ms (%g)",
                  p->gap_length_ms, p->gap_period_ms);
    if (p->beams_to_average > 1 && isnan(p->beam_threshold_dbm))
        ho_refuse(sim, p, "measurement.beams_to_average needs beam_threshold_dbm");
    if (isnan(p->gaps_close_dbm))
        p->gaps_close_dbm = p->gaps_open_dbm + GAPS_HYSTERESIS_DB;
    if (p->gaps_close_dbm < p->gaps_open_dbm)
        ho_refuse(sim, p, "measurement.gaps_close_dbm (%g) is below gaps_open_dbm (%g)",
                  p->gaps_close_dbm, p->gaps_open_dbm);
    if (isnan(p->gaps_close_sinr_db))
        p->gaps_close_sinr_db = p->gaps_open_sinr_db + GAPS_SINR_HYSTERESIS_DB;
    if (p->gaps_close_sinr_db < p->gaps_open_sinr_db)
        ho_refuse(sim, p, "measurement.gaps_close_sinr_db (%g) is below gaps_open_sinr_db (%g)",
                  p->gaps_close_sinr_db, p->gaps_open_sinr_db);
    p->instant = ho_ms(p->sample_ms) == ho_ms(p->period_ms);
    for (int fr2 = 0; fr2 < 2; fr2++)
        p->filter_weight[fr2] = ho_filter_weight(p, fr2, ho_ms(p->period_ms));
}

HO_MODULE(ho_module, measurement_module) = {
    HO_NAMED("measurement", NULL),
    .doc = "How UEs sample, average and filter the cells that they hear.",
    .role = HO_SECTION,
    .make = make,
};
