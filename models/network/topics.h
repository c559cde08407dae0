/* What the network publishes of its cells and UEs. */
#pragma once

#include "core/event/bus.h"

/* clang-format off */
#define HO_CELL_FIELDS(X, T) \
    X(T, ID, cell, cell, "The cell") \
    X(T, INTEGER, site, "Shared by the cells at one x and y") \
    X(T, TEXT, rat, "`lte`, `nr` or `mmwave`") \
    X(T, REAL, freq_mhz, "Its carrier's frequency") \
    X(T, REAL, x_m, "East; NULL for a scripted signal") \
    X(T, REAL, y_m, "North") \
    X(T, REAL, z_m, "Antenna height") \
    X(T, REAL, azimuth_deg, "Clockwise from north; NULL if it has none") \
    X(T, REAL, downtilt_deg, "Below the horizon") \
    X(T, REAL, power_dbm, "Transmit power") \
    X(T, REAL, cio_db, "Cell individual offset") \
    X(T, ID, carrier, carrier, "Its carrier") \
    X(T, INTEGER, channel, "Its channel within the carrier") \
    X(T, TEXT, name, "As the script or the site list gave it") \
    X(T, REAL, carrier_offset_db, "Its carrier's offset in measurement events") \
    X(T, INTEGER, scg_only, "1 if its carrier is one of `dual_connectivity.carriers`, so that it is never chosen as a PCell")
HO_RECORD(cell, HO_CELL_FIELDS);

#define HO_UE_FIELDS(X, T) \
    X(T, ID, ue, ue, "The UE") \
    X(T, REAL, distance_m, "Length of its path") \
    X(T, REAL, connected_ms, "Time with a serving cell") \
    X(T, REAL, outage_ms, "Time without a cell because of a failure, or with SINR below `link_failure.outage_db`") \
    X(T, REAL, gap_ms, "Time in measurement gaps") \
    X(T, REAL, mean_sinr_db, "Mean of the serving SINR in dB, while there was a signal") \
    X(T, REAL, mean_rate_mbps, "Mean rate that it could get, whatever traffic it was offered") \
    X(T, REAL, present_ms, "Time in the run") \
    X(T, TEXT, name, "As the script or the movement file gave it") \
    X(T, INTEGER, refused_handovers, "Decisions that came while it was busy or had no cell") \
    X(T, REAL, no_data_ms, "Time in which no data could pass: without a cell, or on a link whose rate is 0; gaps are apart") \
    X(T, REAL, candidate_ms, "Time for which conditional and LTM candidates kept a place for it, added up over them") \
    X(T, REAL, scg_ms, "Time with a PSCell")
HO_RECORD(ue, HO_UE_FIELDS);
/* clang-format on */
