/* Where policies meet secondary cells. The UE starts on cell 1. Cell 2 is on its carrier, 3 and 4
 * are on an aggregated one, and 5 and 6 on the SCG's. The customary rules would add 3 and 5. */
#pragma once

#include "test/harness.h"

#define THREE_CARRIERS                                                                     \
    "local function at_dbm(c, dbm) return cell { carrier = c, levels = {{0, dbm}} } end "  \
    "low, high = carrier {}, carrier { freq_mhz = 2600 } "                                 \
    "nr = carrier { rat = 'nr', freq_mhz = 3500, bandwidth_mhz = 100 } "                   \
    "phone = ue { cell = at_dbm(low, -80) } at_dbm(low, -100) at_dbm(high, -85) "          \
    "at_dbm(high, -86) at_dbm(nr, -70) at_dbm(nr, -71) "                                   \
    "carrier_aggregation { carriers = { high } } dual_connectivity { carriers = { nr } } " \
    "measurement { sample_ms = 100, period_ms = 100, gaps = false } "                      \
    "handover { timing = 'budget' } link_failure { lose_signalling = false } "

#define SECONDARY_CHANGES(kinds)                                                               \
    rows("SELECT kind, source, target, outcome FROM secondary_changes WHERE kind LIKE '%s%%' " \
         "ORDER BY decision_ms",                                                               \
         kinds)

/* What each language's policy does: it adds the weaker cells, changes them, and releases them. */
static inline void assert_added_changed_and_released(void)
{
    ck_assert_str_eq(SECONDARY_CHANGES("scell"),
                     "scell_add||4|success; scell_change|4|3|success; scell_release|3||success");
    ck_assert_str_eq(SECONDARY_CHANGES("scg"),
                     "scg_add||6|success; scg_change|6|5|success; scg_release|5||success");
    ck_assert_double_eq(number("SELECT count(*) FROM handovers"), 0);
}
