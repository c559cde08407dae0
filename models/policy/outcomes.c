#include "models/policy/outcomes.h"

HO_TOPIC(handover, HO_HANDOVER_FIELDS, "handovers", HO_LEVEL_SUMMARY,
         "Each attempt, once its outcome and interruption are known. A prepared candidate that "
         "is never used has no row.");
HO_TOPIC(failure, HO_FAILURE_FIELDS, "failures", HO_LEVEL_SUMMARY,
         "Each loss of the link, once the UE has recovered or the run has ended, and each DAPS "
         "fall-back.");
