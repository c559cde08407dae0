/* One flow as a capture at one of its ends. Of TCP it holds only the headers. */
#pragma once

#include "traces/store/reading.h"

/* 0 for the first UE and flow that have packets, and for the sender. */
struct capture_point {
    int64_t ue, flow;
    enum { AT_SENDER = 1, AT_RECEIVER } end;
};

/* To standard output. */
void export_pcap(const struct ho_trace_reading *reading, int64_t run, struct capture_point point);
