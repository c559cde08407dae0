/* What RRC publishes, beside the outcomes of handovers and failures. */
#pragma once

#include "core/event/bus.h"

/* clang-format off */
#define HO_EVENT_FIELDS(X, T) \
    X(T, REAL, t_ms, "When; for a message, when it arrived") \
    X(T, ID, ue, ue, "The UE; NULL for a cell's own event") \
    X(T, TEXT, kind, "What happened") \
    X(T, ID, cell, cell, "The serving cell, or a handover's source") \
    X(T, ID, peer, cell, "The neighbour, or a handover's target") \
    X(T, TEXT, detail, "The measurement event or the reason, if there is one") \
    X(T, INTEGER, attempt, "The attempt that it is a step of, as in `handovers` or `secondary_changes`; a candidate that is never used has no row there")
HO_RECORD(event, HO_EVENT_FIELDS);

#define HO_REPORT_FIELDS(X, T) \
    X(T, REAL, t_ms, "When the UE sent it") \
    X(T, ID, ue, ue, "The UE") \
    X(T, TEXT, event, "`a1` to `a6`, `b1`, `b2`, `h1`, `h2` or `periodic`") \
    X(T, ID, serving, cell, "The serving cell that the trigger is about") \
    X(T, REAL, serving_dbm, "Its filtered RSRP") \
    X(T, ID, neighbour, cell, "The strongest neighbour listed") \
    X(T, REAL, neighbour_dbm, "Its filtered RSRP") \
    X(T, INTEGER, configuration, "Which of the UE's triggers sent it, from 1; from 10 on they are the customary rules' for secondary cells") \
    X(T, TEXT, reason, "`enter`, `repeat` or `leave`") \
    X(T, INTEGER, serving_beam, "The serving cell's best beam, from 1") \
    X(T, INTEGER, neighbour_beam, "The neighbour's")
HO_RECORD(report, HO_REPORT_FIELDS);

#define HO_SAMPLE_FIELDS(X, T) \
    X(T, REAL, t_ms, "When") \
    X(T, ID, ue, ue, "The UE") \
    X(T, REAL, x_m, "East") \
    X(T, REAL, y_m, "North") \
    X(T, REAL, z_m, "Height") \
    X(T, ID, cell, cell, "The serving cell; NULL if there is none") \
    X(T, INTEGER, beam, "The beam that serves, from 1; 0 without a cell") \
    X(T, REAL, rsrp_dbm, "Its RSRP on the best beam, neither averaged nor filtered; NULL without a signal") \
    X(T, REAL, sinr_db, "Its SINR, with the gain of the receive antennas; NULL without a signal") \
    X(T, REAL, rate_mbps, "The rate that the UE could get, outside measurement gaps, with its secondary cells") \
    X(T, REAL, level, "The serving cell after the L3 filter, in the `quantity` of the UE's first trigger: RSRP in dBm, or else RSRQ or SINR in dB") \
    X(T, ID, neighbour, cell, "The best measured neighbour that a trigger covers, offsets counted; of all measured if there is no trigger") \
    X(T, REAL, neighbour_level, "Its level, as `level` is, without offsets") \
    X(T, REAL, uplink_sinr_db, "At the serving cell, on one resource block, with power control and the interference that the cell has had lately") \
    X(T, REAL, out_sinr_db, "The mean SINR that link monitoring holds against Qout; NULL until the UE has been on its cell for `link_failure.out_window_ms`") \
    X(T, REAL, in_sinr_db, "The same for Qin, over `link_failure.in_window_ms`")
HO_RECORD(sample, HO_SAMPLE_FIELDS);

#define HO_SECONDARY_SAMPLE_FIELDS(X, T) \
    X(T, REAL, t_ms, "When, as in `samples`") \
    X(T, ID, ue, ue, "The UE") \
    X(T, ID, cell, cell, "The secondary cell") \
    X(T, TEXT, role, "`pscell`, `mcg_scell` or `scg_scell`") \
    X(T, INTEGER, active, "0 for an SCell that is deactivated, and else 1") \
    X(T, INTEGER, beam, "The beam that serves, from 1") \
    X(T, REAL, rsrp_dbm, "Its RSRP on the best beam, neither averaged nor filtered; NULL without a signal") \
    X(T, REAL, filtered_dbm, "Its RSRP after the L3 filter") \
    X(T, REAL, sinr_db, "Its SINR, with the gain of the receive antennas") \
    X(T, REAL, rate_mbps, "The rate that the UE could get from it")
HO_RECORD(secondary_sample, HO_SECONDARY_SAMPLE_FIELDS);

#define HO_TRIGGER_FIELDS(X, T) \
    X(T, REAL, t_ms, "When it was set or removed") \
    X(T, ID, ue, ue, "The UE; NULL for what every UE starts with") \
    X(T, INTEGER, configuration, "Its number, from 1; 0 is the execution condition of candidates, 9 that of candidates for the PSCell, and later ones are the customary rules' for secondary cells") \
    X(T, TEXT, event, "As in `reports`; NULL if it was removed") \
    X(T, TEXT, quantity, "`rsrp`, `rsrq` or `sinr`") \
    X(T, REAL, offset_db, "A3's offset") \
    X(T, REAL, threshold, "In dBm for RSRP, metres for H1 and H2, and else dB") \
    X(T, REAL, threshold2, "The neighbour's, for A5 and B2") \
    X(T, REAL, hysteresis, "In dB, or metres for H1 and H2") \
    X(T, REAL, ttt_ms, "Time-to-trigger, before any speed scaling") \
    X(T, TEXT, carriers, "`all`, `serving`, `other` or `needed`") \
    X(T, ID, carrier, carrier, "The only carrier that it measures, if there is one") \
    X(T, INTEGER, triggering_cells, "Cells that must enter before it reports; 0 to report each") \
    X(T, INTEGER, unfiltered, "1 if it tests levels before the L3 filter, as LTM does") \
    X(T, REAL, s_measure_dbm, "The serving RSRP from which neighbours are not measured") \
    X(T, REAL, serving_above, "A1: the bar that the serving cell must rise above to enter, hysteresis included") \
    X(T, REAL, serving_below, "A2, A5 and B2: the one that it must fall below") \
    X(T, REAL, neighbour_above, "A4, A5, B1 and B2: the one for a neighbour, with its offsets") \
    X(T, REAL, lead_above, "A3: the lead that a neighbour needs, with both cells' offsets") \
    X(T, INTEGER, cio_from_lte, "1 if a neighbour's `cio_db` counts while an LTE cell serves") \
    X(T, TEXT, serving, "The serving cell that it is about: `pcell`, `pscell` or `scell`")
HO_RECORD(trigger, HO_TRIGGER_FIELDS);

#define HO_OFFSET_FIELDS(X, T) \
    X(T, REAL, t_ms, "From when it holds") \
    X(T, ID, cell, cell, "The serving cell") \
    X(T, ID, neighbour, cell, "The neighbour") \
    X(T, REAL, offset_db, "What that cell's UEs add to the neighbour in measurement events, beside its `cio_db`")
HO_RECORD(offset, HO_OFFSET_FIELDS);

#define HO_UNMEASURED_FIELDS(X, T) \
    X(T, REAL, t_ms, "When, as in `samples`") \
    X(T, ID, ue, ue, "The UE") \
    X(T, ID, cell, cell, "The strongest such cell") \
    X(T, REAL, rsrp_dbm, "Its RSRP, neither averaged nor filtered") \
    X(T, TEXT, reason, "`carrier` if no trigger covers its carrier, `gaps_closed` while the serving cell is too good for gaps, `s_measure`, `gap` until gaps give a result, or `new` if it has only just come among the tracked cells") \
    X(T, REAL, due_ms, "For `gap`, when the next result is due")
HO_RECORD(unmeasured, HO_UNMEASURED_FIELDS);

#define HO_MEASUREMENT_FIELDS(X, T) \
    X(T, REAL, t_ms, "When") \
    X(T, ID, ue, ue, "The UE") \
    X(T, ID, cell, cell, "The cell measured") \
    X(T, REAL, raw_dbm, "RSRP after the L1 average and the measurement error; NULL without a signal") \
    X(T, REAL, filtered_dbm, "RSRP after the L3 filter")
HO_RECORD(measurement, HO_MEASUREMENT_FIELDS);
/* clang-format on */
