#include "models/traffic/tcp/topics.h"

HO_TOPIC(file, HO_FILE_FIELDS, "files", HO_LEVEL_SUMMARY,
         "Each file of `traffic.ftp`, and of `traffic.tcp` with `bytes`.");
HO_TOPIC(segment, HO_SEGMENT_FIELDS, "segments", HO_LEVEL_FULL,
         "Each TCP segment and ACK, once its fate is known.");
