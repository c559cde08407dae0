/* Delays that handovers and changes of the PSCell have in common. */
#pragma once

#include "models/config/carrier.h"

/* TR 36.881, table 5.2.2-1, and TS 38.133, 6.1. */
enum {
    HO_REQUEST_MS = 20,
    HO_ACKNOWLEDGE_MS = 20,
    HO_COMMAND_MS = 10,
    HO_FINE_TIMING_MS = 2,
    HO_PRACH_WAIT_MS = 20,
    HO_RESPONSE_MS = 5,
    HO_COMPLETE_MS = 6,
    HO_OTHER_RANGE_MS = 20, /* more processing, between FR1 and FR2 */
};

/* The UE's processing of a command over the air. Each is fitted to the median execution time of the
 * handovers that Hassan and others measured in real networks (SIGCOMM 2022). */
static inline double ho_fitted_processing_ms(const struct ho_carrier *carrier)
{
    return carrier->rat == HO_LTE ? 15 : 54;
}

/* Typical sizes: a command holds its cell's whole configuration. */
enum { HO_COMPLETE_BYTES = 2 };

static inline int ho_command_bytes(const struct ho_carrier *carrier)
{
    return carrier->rat == HO_LTE ? 150 : 500;
}

static inline int ho_report_bytes(const struct ho_carrier *carrier)
{
    return carrier->rat == HO_LTE ? 20 : 50;
}
