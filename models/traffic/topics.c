#include "models/traffic/topics.h"

HO_TOPIC(flow, HO_FLOW_FIELDS, "flows", HO_LEVEL_SUMMARY,
         "Each flow's totals, over the packets sent after the warm-up.");
HO_TOPIC(vicinity, HO_VICINITY_FIELDS, "vicinities", HO_LEVEL_SUMMARY,
         "With `simulation.vicinity_ms`, each UE's totals within that time of its handover "
         "attempts and failures, without the warm-up.");
HO_TOPIC(transfer, HO_TRANSFER_FIELDS, "transfers", HO_LEVEL_SUMMARY,
         "What became of the packets each time a UE left a cell, once it leaves the next or the "
         "run ends. Flows without packets are left out.");
HO_TOPIC(packet, HO_PACKET_FIELDS, "packets", HO_LEVEL_FULL,
         "Each packet, within one sample of the time its fate is known.");
HO_TOPIC(stall, HO_STALL_FIELDS, "stalls", HO_LEVEL_SUMMARY,
         "For each flow of packets, each time that its UE leaves a cell: the longest wait between "
         "deliveries, of those that begin up to 200 ms after service resumes. A source's silence "
         "is no wait.");
HO_TOPIC(video_frame, HO_VIDEO_FRAME_FIELDS, "frames", HO_LEVEL_EVENTS,
         "Each video frame that was sent after the warm-up, once its fate is known.");
