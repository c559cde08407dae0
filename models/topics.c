#include "models/topics.h"

HO_TOPIC(cell, HO_CELL_FIELDS, "cells", HO_LEVEL_SUMMARY, "A row for each cell.");
HO_TOPIC(ue, HO_UE_FIELDS, "ues", HO_LEVEL_SUMMARY, "Each UE's totals, without the warm-up.");
HO_TOPIC(handover, HO_HANDOVER_FIELDS, "handovers", HO_LEVEL_SUMMARY,
         "Each attempt, once its outcome and interruption are known. A prepared candidate that "
         "is never used has no row.");
HO_TOPIC(failure, HO_FAILURE_FIELDS, "failures", HO_LEVEL_SUMMARY,
         "Each loss of the link, once the UE has recovered or the run has ended, and each DAPS "
         "fall-back.");
HO_TOPIC(flow, HO_FLOW_FIELDS, "flows", HO_LEVEL_SUMMARY,
         "Each flow's totals, over the packets sent after the warm-up.");
HO_TOPIC(vicinity, HO_VICINITY_FIELDS, "vicinities", HO_LEVEL_SUMMARY,
         "With `simulation.vicinity_ms`, each UE's totals within that time of its handover "
         "attempts and failures, without the warm-up.");
HO_TOPIC(transfer, HO_TRANSFER_FIELDS, "transfers", HO_LEVEL_SUMMARY,
         "What became of the packets each time a UE left a cell, once it leaves the next or the "
         "run ends. Flows without packets are left out.");
HO_TOPIC(event, HO_EVENT_FIELDS, "events", HO_LEVEL_EVENTS,
         "Every timer start, stop and expiry, message and beam switch.");
HO_TOPIC(report, HO_REPORT_FIELDS, "reports", HO_LEVEL_EVENTS,
         "Each measurement report that got through.");
HO_TOPIC(sample, HO_SAMPLE_FIELDS, "samples", HO_LEVEL_EVENTS,
         "The serving link, each measurement period.");
HO_TOPIC(trigger, HO_TRIGGER_FIELDS, "triggers", HO_LEVEL_EVENTS,
         "Each measurement configuration, as it is set or removed.");
HO_TOPIC(unmeasured, HO_UNMEASURED_FIELDS, "unmeasured", HO_LEVEL_EVENTS,
         "Each period in which a UE's triggers cannot see a cell that is stronger than its own.");
HO_TOPIC(measurement, HO_MEASUREMENT_FIELDS, "measurements", HO_LEVEL_FULL,
         "Each cell that a UE measures, each period.");
HO_TOPIC(packet, HO_PACKET_FIELDS, "packets", HO_LEVEL_FULL,
         "Each packet, within one sample of the time its fate is known.");
