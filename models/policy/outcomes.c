#include "models/policy/outcomes.h"

HO_TOPIC(handover, HO_HANDOVER_FIELDS, "handovers", HO_LEVEL_SUMMARY,
         "Each attempt, once its outcome and interruption are known. A prepared candidate that "
         "is never used has no row.");
HO_TOPIC(failure, HO_FAILURE_FIELDS, "failures", HO_LEVEL_SUMMARY,
         "Each loss of the link, once the UE has recovered or the run has ended, and each DAPS "
         "fall-back.");
HO_TOPIC(secondary_change, HO_SECONDARY_CHANGE_FIELDS, "secondary_changes", HO_LEVEL_SUMMARY,
         "Each addition, change, release and failure of an SCell or a secondary cell group (SCG), "
         "and each recovery of the PCell through one. A candidate that is never used has no row.");
