/* What TCP publishes. */
#pragma once

#include "core/event/bus.h"

/* clang-format off */
#define HO_FILE_FIELDS(X, T) \
    X(T, ID, ue, ue, "The UE") \
    X(T, INTEGER, flow, "Its flow") \
    X(T, INTEGER, bytes, "The file's size") \
    X(T, REAL, start_ms, "When the sender had it") \
    X(T, REAL, finish_ms, "When the receiver had all of it; NULL if the UE's run ended first") \
    X(T, REAL, duration_ms, "The time between the two, or until that end")
HO_RECORD(file, HO_FILE_FIELDS);

#define HO_SEGMENT_FIELDS(X, T) \
    X(T, ID, ue, ue, "The UE") \
    X(T, INTEGER, flow, "Its flow") \
    X(T, TEXT, kind, "`syn` or `data` from the sender; `syn_ack` or `ack` from the receiver") \
    X(T, INTEGER, packet, "From 1 for each of the two; the sender's is `seq` in `packets`") \
    X(T, REAL, sent_ms, "When it left one end") \
    X(T, REAL, received_ms, "When it reached the other; NULL if it never did") \
    X(T, INTEGER, seq, "Its first byte, from 0; in an ACK, the next that is expected") \
    X(T, INTEGER, bytes, "Its payload") \
    X(T, INTEGER, resent, "1 for a retransmission") \
    X(T, INTEGER, cwnd, "The sender's congestion window then, in segments") \
    X(T, INTEGER, window_bytes, "In an ACK, the receive window") \
    X(T, REAL, echo_ms, "In an ACK, the timestamp that it echoes") \
    X(T, INTEGER, sack1_from, "The first byte of its first SACK block") \
    X(T, INTEGER, sack1_to, "The byte after that block") \
    X(T, INTEGER, sack2_from, "The second block's first") \
    X(T, INTEGER, sack2_to, "The byte after it") \
    X(T, INTEGER, sack3_from, "The third block's first") \
    X(T, INTEGER, sack3_to, "The byte after it")
HO_RECORD(segment, HO_SEGMENT_FIELDS);
/* clang-format on */
