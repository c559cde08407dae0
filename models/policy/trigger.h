/* A trigger: one measurement configuration, which says when a UE reports (TS 38.331, 5.5.4). */
#pragma once

#include "models/config/carrier.h"
#include "models/config/measurement.h"

#define HO_EVENTS "periodic|a1|a2|a3|a4|a5|b1|b2|h1|h2|a6"
enum ho_event { HO_PERIODIC, HO_A1, HO_A2, HO_A3, HO_A4, HO_A5, HO_B1, HO_B2, HO_H1, HO_H2, HO_A6 };
enum { HO_CARRIERS_ALL, HO_CARRIERS_SERVING, HO_CARRIERS_OTHER, HO_CARRIERS_NEEDED };
enum { HO_OF_PCELL, HO_OF_PSCELL, HO_OF_SCELL };
enum { HO_SCG_CARRIERS_NO, HO_SCG_CARRIERS_ALSO, HO_SCG_CARRIERS_ONLY };
enum { HO_MAX_TRIGGERS = 8 };

/* clang-format off */
#define HO_QUANTITY_PARAM(X, initial) X(CHOICE, quantity, initial, "rsrp|rsrq|sinr", "What is compared")
#define HO_CARRIERS_PARAM(X, initial) X(CHOICE, carriers, initial, "all|serving|other|needed", "The carriers whose cells are measured; `needed` is all, but opens gaps only while the serving cell is poor")

/* In C, a member left at zero is off: no hysteresis, no repeats, every carrier. */
#define HO_TRIGGER_PARAMS(X) \
    X(CHOICE, event, required, HO_EVENTS, "The condition") \
    HO_QUANTITY_PARAM(X, rsrp) \
    X(NUMBER, offset_db, 0, -100, 100, "A3 and A6: the lead that a neighbour must have") \
    X(NUMBER, threshold_dbm, unset, -300, 100, "On RSRP; for A5 and B2, the serving cell's") \
    X(NUMBER, threshold2_dbm, unset, -300, 100, "A5 and B2 on RSRP: the neighbour's") \
    X(NUMBER, threshold_db, unset, -300, 300, "On RSRQ or SINR; for A5 and B2, the serving cell's") \
    X(NUMBER, threshold2_db, unset, -300, 300, "A5 and B2 on RSRQ or SINR: the neighbour's") \
    X(NUMBER, threshold_m, unset, 0, 1e5, "H1 and H2: the height") \
    X(NUMBER, hysteresis_db, 0, 0, 100, "Margin for entering, and again for leaving") \
    X(NUMBER, hysteresis_m, 0, 0, 1e4, "The same, for H1 and H2") \
    X(NUMBER, ttt_ms, 0, 0, HO_MAX_DELAY_MS, "Time-to-trigger: how long the condition must hold, to enter or to leave") \
    X(NUMBER, report_interval_ms, 0, 0, HO_MAX_DELAY_MS, "Time between repeated reports; with 0 an event reports once, and `periodic` every period") \
    X(INTEGER, report_amount, 0, 0, 1e9, "Most reports for one entry; 0 for no limit") \
    X(FLAG, report_on_leave, false, "Also report when a cell leaves") \
    X(INTEGER, triggering_cells, 0, 0, 8, "Report only when this many cells have entered; 0 to report each") \
    X(FLAG, each_carrier, false, "List each carrier's strongest cell, even if eight others are stronger") \
    HO_CARRIERS_PARAM(X, all) \
    X(OBJECT, carrier, unset, carrier, "Measure only this carrier") \
    X(CHOICE, serving, pcell, "pcell|pscell|scell", "The serving cell that it is about, and without which it rests; `scell` is the one on `carrier`, as A6's always is") \
    X(CHOICE, scg_carriers, no, "no|also|only", "Whether it covers dual_connectivity's carriers; B1 and B2 always do, as does a trigger that names one or is about a cell on one")
/* clang-format on */

struct ho_trigger {
    HO_MEMBERS(HO_TRIGGER_PARAMS)
    bool unfiltered;     /* on L1 values, as LTM is */
    bool prepares_early; /* A3: where a decision only prepares, handover.prepare_offset_db is its
                            lead */
};

extern const struct ho_module ho_trigger_module;

const char *ho_event_name(enum ho_event event);

/* Whether the event is about neighbours, rather than the serving cell or the UE itself. */
static inline bool ho_event_has_neighbours(enum ho_event event)
{
    return event == HO_A3 || event == HO_A6 || event == HO_A4 || event == HO_A5 || event == HO_B1 ||
           event == HO_B2;
}

/* The library's own. */

static inline bool ho_event_is_on_lead(enum ho_event event)
{
    return event == HO_A3 || event == HO_A6;
}

static inline bool ho_trigger_is_of_pcell(const struct ho_trigger *trigger)
{
    return trigger->serving == HO_OF_PCELL && trigger->event != HO_A6;
}

static inline bool ho_event_is_on_height(enum ho_event event)
{
    return event == HO_H1 || event == HO_H2;
}

/* Thresh or Thresh1, and Thresh2, in the unit of the trigger's quantity; NaN if its event has none.
 */
double ho_trigger_threshold(const struct ho_trigger *trigger);
double ho_trigger_threshold2(const struct ho_trigger *trigger);

/* Whether the trigger needs that carrier's cells measured, while its serving cell is on `home`. */
bool ho_trigger_covers(const struct ho_trigger *trigger, const struct ho_carrier *home,
                       const struct ho_carrier *carrier);
