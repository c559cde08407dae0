/* The settings of secondary cells: carrier aggregation (CA) and dual connectivity (DC). */
#pragma once

#include "models/config/carrier.h"

enum ho_group { HO_MCG, HO_SCG, HO_GROUPS }; /* the master and the secondary cell group */

#define HO_BEARER_TYPES "mcg|scg|split"
enum ho_bearer_type { HO_MCG_BEARER, HO_SCG_BEARER, HO_SPLIT_BEARER };

enum { HO_MOST_SCELLS = 15 };

/* clang-format off */
#define HO_SECONDARY_RULE_PARAMS(X) \
    X(OBJECTS, carriers, unset, carrier, "The carriers of the secondary cells") \
    X(FLAG, rules, true, "Whether the customary rules add, change and release them. They also stop for a UE once a policy or the script has added or released one") \
    X(NUMBER, add_dbm, -105, -300, 100, "A cell is added above this RSRP of one resource element: event A4, or B1 from LTE to NR") \
    X(NUMBER, release_dbm, -115, -300, 100, "It is released below this: event A2") \
    X(NUMBER, change_offset_db, 3, 0, 100, "It is changed for a neighbour on its carrier that leads by more: event A6, or A3 for a PSCell") \
    X(NUMBER, ttt_ms, 160, 0, HO_MAX_DELAY_MS, "Time-to-trigger of those events")
#define HO_CARRIER_AGGREGATION_PARAMS(X) \
    HO_SECONDARY_RULE_PARAMS(X) \
    X(FLAG, same_site, false, "Whether an SCell must be at the site of its group's primary cell; if not, it may be a remote radio head") \
    X(DELAY, processing_ms, 16, HO_MAX_DELAY_MS, "From the command until the UE has added or released an SCell (TS 38.331, 12)") \
    X(NUMBER, activation_ms, 30, 0, HO_MAX_DELAY_MS, "From a backlog in the group until a deactivated SCell carries data (TS 38.133, 8.3.2)") \
    X(NUMBER, deactivation_ms, 320, 0, HO_MAX_DELAY_MS, "An SCell that has carried nothing for this long is deactivated (sCellDeactivationTimer)")
#define HO_DUAL_CONNECTIVITY_PARAMS(X) \
    HO_SECONDARY_RULE_PARAMS(X) \
    X(CHOICE, bearer, split, HO_BEARER_TYPES, "The cell groups that carry a flow, unless it says; without an SCG the MCG carries all") \
    X(NUMBER, xn_ms, 2, 0, HO_MAX_DELAY_MS, "One trip between the master and the secondary node, which data on the SCG also makes") \
    X(NUMBER, flow_control_ms, 20, 0, HO_MAX_DELAY_MS, "Split bearers: how often the master learns what rate each group has had") \
    X(FLAG, outage_report, true, "Split bearers: whether downlink packets that wait in a group with no rate go through the other (TS 38.425, 5.4.2); if not, they wait until it is released") \
    X(CHOICE, uplink_path, mcg, "mcg|scg", "Split bearers: the group that carries a small uplink backlog (primaryPath)") \
    X(INTEGER, uplink_split_bytes, 51200, 0, 2e9, "Split bearers: the uplink backlog from which both do (ul-DataSplitThreshold)") \
    X(NUMBER, scg_power_share, 0.5, 0.001, 0.999, "The SCG's share of the UE's power, if both groups are in one frequency range") \
    X(FLAG, keep_on_handover, true, "Whether the target of a handover keeps the secondary node") \
    X(FLAG, conditional, false, "Whether a decision prepares candidates, and the UE adds or changes its PSCell when one meets the rule (CPA and CPC)") \
    X(NUMBER, prepare_margin_db, 6, 0, 100, "With `conditional`: how far short of `add_dbm` or `change_offset_db` a candidate is prepared") \
    X(FLAG, srb3, true, "Whether reports about the PSCell go through the SCG, and so are lost with it, and not through the MCG") \
    X(FLAG, mcg_recovery, true, "Whether a UE whose PCell fails asks for a handover through the SCG, before it re-establishes") \
    X(NUMBER, t316_ms, 500, 0, HO_MAX_DELAY_MS, "Time allowed for the command of that handover") \
    X(DELAY, preparation_ms, unset, HO_MAX_DELAY_MS, "From the decision until the UE has the command; its budget is 50") \
    X(DELAY, processing_ms, unset, HO_MAX_DELAY_MS, "Over the air: from the command until the UE is ready for the PSCell; unset, a handover's in the PCell's RAT, and 20 more into another frequency range") \
    X(DELAY, execution_ms, unset, HO_MAX_DELAY_MS, "From the command, or the execution condition, until the PSCell serves; its budget is that of TS 38.133, 8.9")
/* clang-format on */

/* The start of both sections. */
struct ho_secondary_rules {
    HO_MEMBERS(HO_SECONDARY_RULE_PARAMS)
};

struct ho_carrier_aggregation {
    HO_MEMBERS(HO_CARRIER_AGGREGATION_PARAMS)
};

struct ho_dual_connectivity {
    HO_MEMBERS(HO_DUAL_CONNECTIVITY_PARAMS)
};

extern const struct ho_module ho_carrier_aggregation_module, ho_dual_connectivity_module;

/* Refuses thresholds that contradict each other, and a carrier that is listed twice. */
void ho_check_secondary_rules(struct ho_sim *sim, const struct ho_secondary_rules *rules);
