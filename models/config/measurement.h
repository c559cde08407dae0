/* How UEs measure: the settings of L1, the L3 filter and gaps. */
#pragma once

#include "core/module/sim.h"
#include "models/config/limits.h"

enum ho_quantity { HO_RSRP, HO_RSRQ, HO_SINR, HO_QUANTITIES };

/* The library's own. */

enum { HO_AVERAGE_LINEAR, HO_AVERAGE_DB };

/* clang-format off */
#define HO_MEASUREMENT_PARAMS(X) \
    X(NUMBER, sample_ms, unset, 0.1, HO_MAX_DELAY_MS, "How often the channel is sampled; unset, 40, or the period if that is shorter") \
    X(NUMBER, period_ms, unset, 0.1, HO_MAX_DELAY_MS, "How often samples are averaged, filtered and tested; unset, 200, or `sample_ms` if that is longer") \
    X(CHOICE, average, linear, "linear|db", "Whether the L1 average is of power or, as in ns-3, of decibels") \
    X(NUMBER, filter_k, 4, 0, 40, "L3 filter coefficient: a new value has the weight 2^(-k/4), so 0 is no filter") \
    X(NUMBER, filter_period_ms, unset, 0.1, HO_MAX_DELAY_MS, "The period that `filter_k` refers to, from which the weight is rescaled to the real one; unset, 200, or 480 for a cell in FR2") \
    X(NUMBER, error_db, 0, 0, 50, "Standard deviation of a Gaussian error, drawn for each cell once a period") \
    X(NUMBER, position_error_m, 0, 0, 1e5, "Standard deviation of a Gaussian error in the x and y that a UE reports") \
    X(FLAG, quantise, false, "Round reported values down to the standard's steps and ranges") \
    X(NUMBER, s_measure_dbm, unset, -300, 100, "Neighbours are measured only while the serving RSRP is below this") \
    X(INTEGER, beams_to_average, 1, 1, 16, "A cell with beams is measured as the mean power of at most this many of its strongest (nrofSS-BlocksToAverage)") \
    X(NUMBER, beam_threshold_dbm, unset, -300, 100, "Only beams above this are averaged; if none is, the best counts alone (absThreshSS-BlocksConsolidation)") \
    X(FLAG, gaps, true, "Whether measuring another carrier needs gaps, which stop data and take time") \
    X(NUMBER, gap_length_ms, 6, 0.1, 1000, "Length of a gap") \
    X(NUMBER, gap_period_ms, 40, 1, 1e4, "From one gap to the next") \
    X(NUMBER, gaps_per_result, unset, 1, 1000, "Gaps that one measurement of one carrier takes; unset, 8 for one in FR1, 40 in FR2, and 480 ms for LTE") \
    X(NUMBER, gaps_open_dbm, -105, -300, 100, "With `carriers = \"needed\"`, gaps open when the serving RSRP of one resource element is below this, as on event A2") \
    X(NUMBER, gaps_close_dbm, unset, -300, 100, "They close again above this, as on A1; unset, 5 dB more") \
    X(NUMBER, gaps_open_sinr_db, -3, -300, 300, "They also open when the serving SINR is below this") \
    X(NUMBER, gaps_close_sinr_db, unset, -300, 300, "They close again above this; unset, 3 dB more") \
    X(OBJECT, speed_scaling, unset, speed_scaling, "Shortens the time-to-trigger of UEs that hand over often") \
    X(INTEGER, tracked_cells, 16, 16, HO_MAX_CELLS, "The strongest cells of each carrier that a UE measures; the others only interfere")
/* clang-format on */

struct ho_measurement {
    HO_MEMBERS(HO_MEASUREMENT_PARAMS)
    float filter_weight[2]; /* of a value that comes one period after the last, in FR1 and FR2 */
    bool instant;           /* each sample is tested as it is taken */
};

extern const struct ho_module ho_measurement_module;

/* The filter's weight for a value that comes `interval` after the last. */
float ho_filter_weight(const struct ho_measurement *measurement, bool fr2, ho_time interval);
