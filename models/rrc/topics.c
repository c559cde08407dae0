#include "models/rrc/topics.h"

HO_TOPIC(event, HO_EVENT_FIELDS, "events", HO_LEVEL_EVENTS,
         "Every timer start, stop and expiry, message and beam switch.");
HO_TOPIC(report, HO_REPORT_FIELDS, "reports", HO_LEVEL_EVENTS,
         "Each measurement report that got through.");
HO_TOPIC(sample, HO_SAMPLE_FIELDS, "samples", HO_LEVEL_EVENTS,
         "The serving link, each measurement period.");
HO_TOPIC(secondary_sample, HO_SECONDARY_SAMPLE_FIELDS, "secondary_samples", HO_LEVEL_EVENTS,
         "Each secondary cell's link, each measurement period.");
HO_TOPIC(trigger, HO_TRIGGER_FIELDS, "triggers", HO_LEVEL_EVENTS,
         "Each measurement configuration, as it is set or removed.");
HO_TOPIC(offset, HO_OFFSET_FIELDS, "offsets", HO_LEVEL_SUMMARY,
         "Each change of the offset of a directed pair of cells, which is 0 until its first.");
HO_TOPIC(unmeasured, HO_UNMEASURED_FIELDS, "unmeasured", HO_LEVEL_EVENTS,
         "Each period in which a UE's triggers cannot see a cell that is stronger than its own.");
HO_TOPIC(measurement, HO_MEASUREMENT_FIELDS, "measurements", HO_LEVEL_FULL,
         "Each cell that a UE measures, each period.");
