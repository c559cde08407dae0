#include "models/l2/mac/topics.h"

HO_TOPIC(load, HO_LOAD_FIELDS, "loads", HO_LEVEL_EVENTS,
         "Each second, each direction of a cell that carried anything.");
HO_TOPIC(preamble, HO_PREAMBLE_FIELDS, "preambles", HO_LEVEL_EVENTS,
         "Each preamble of a random access.");
HO_TOPIC(transmission, HO_TRANSMISSION_FIELDS, "transmissions", HO_LEVEL_SLOTS,
         "Each transport block, each time that it is sent.");
HO_TOPIC(beam_switch, HO_BEAM_SWITCH_FIELDS, "beam_switches", HO_LEVEL_EVENTS,
         "Each change of a serving cell's beam.");
HO_TOPIC(l1_report, HO_L1_REPORT_FIELDS, "l1_reports", HO_LEVEL_FULL,
         "The beams of each L1 report, at most once a sample.");
