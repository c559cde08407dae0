/* What the user plane publishes. */
#pragma once

#include "core/event/bus.h"

/* clang-format off */
#define HO_FLOW_FIELDS(X, T) \
    X(T, ID, ue, ue, "The UE") \
    X(T, INTEGER, flow, "From 1, in the order of the UE's `traffic`") \
    X(T, INTEGER, sent, "Packets sent; a flow without packets counts 1,500 bytes as one") \
    X(T, INTEGER, delivered, "Of those, delivered") \
    X(T, INTEGER, dropped, "Of those, dropped") \
    X(T, INTEGER, pending, "Of those, still on their way at the end") \
    X(T, REAL, mean_delay_ms, "Mean time from sending to delivery") \
    X(T, REAL, p99_delay_ms, "Its 99th percentile, within 0.8%") \
    X(T, REAL, max_gap_ms, "Longest time without a delivery, from its first packet to its last") \
    X(T, INTEGER, late, "Those that were delivered after the flow's `budget_ms`, or are still on their way after it") \
    X(T, REAL, throughput_mbps, "Bits delivered, over the UE's time in the run") \
    X(T, TEXT, traffic, "The traffic model") \
    X(T, TEXT, kind, "`packets`, `fluid` or `full_buffer`") \
    X(T, REAL, budget_ms, "Its delay budget, if it has one") \
    X(T, INTEGER, backlog_growth, "`pending`, less the packets that were on their way when the last tenth of the UE's run began") \
    X(T, TEXT, direction, "`downlink` or `uplink`") \
    X(T, TEXT, rlc, "`am` or `um`; NULL for a fluid whose share is computed") \
    X(T, INTEGER, priority, "A lower number goes first") \
    X(T, INTEGER, overdue, "Of `late`, those that are still on their way") \
    X(T, REAL, goodput_mbps, "Payload that reached the application, over the same time: for TCP, once and in order") \
    X(T, REAL, mean_rtt_ms, "TCP and ping: the mean round trip") \
    X(T, INTEGER, retransmissions, "TCP: segments that were sent again") \
    X(T, INTEGER, frames, "Video frames whose fate is known") \
    X(T, INTEGER, late_frames, "Of those, not whole within `budget_ms`") \
    X(T, INTEGER, satisfied, "1 if over 99% of its frames were in time (TR 38.838), and else 0") \
    X(T, INTEGER, poses, "XR: pose updates, going the other way, whose fate is known") \
    X(T, INTEGER, late_poses, "Of those, lost or not within `pose_budget_ms`") \
    X(T, INTEGER, round_trips, "Ping: requests that were answered") \
    X(T, REAL, mos, "Voice: the mean opinion score, from 1 to 4.5, by the E-model of ITU-T G.107")
HO_RECORD(flow, HO_FLOW_FIELDS);

#define HO_VICINITY_FIELDS(X, T) \
    X(T, ID, ue, ue, "The UE") \
    X(T, REAL, span_ms, "Time near at least one attempt or failure") \
    X(T, REAL, mean_rate_mbps, "Mean rate that it could get in that time") \
    X(T, REAL, delivered_bits, "Traffic delivered in that time, of all its flows") \
    X(T, REAL, dropped_bits, "Traffic dropped in that time")
HO_RECORD(vicinity, HO_VICINITY_FIELDS);

#define HO_TRANSFER_FIELDS(X, T) \
    X(T, ID, ue, ue, "The UE") \
    X(T, REAL, left_ms, "When it left its cell: a handover's `execute_ms` or a failure's `lost_ms`") \
    X(T, REAL, first_packet_ms, "When it next received a downlink packet; NULL if it left again first") \
    X(T, INTEGER, forwarded, "Packets kept for the next cell: those waiting then, and those sent until the path switch") \
    X(T, INTEGER, dropped, "Packets dropped from then until the path switch, for any reason")
HO_RECORD(transfer, HO_TRANSFER_FIELDS);

#define HO_STALL_FIELDS(X, T) \
    X(T, ID, ue, ue, "The UE") \
    X(T, INTEGER, flow, "Its flow") \
    X(T, INTEGER, attempt, "As in `handovers` or `secondary_changes`; NULL for a link failure") \
    X(T, REAL, failure, "The link failure, by its `t_ms` in `failures`; NULL for an attempt") \
    X(T, REAL, from_ms, "The delivery before the wait, or the end of the source's silence") \
    X(T, REAL, to_ms, "The delivery that ended it, or the loss before a silence; NULL if the UE left again first, or its run ended") \
    X(T, REAL, stall_ms, "The time between the two; 0 if the source was silent throughout") \
    X(T, INTEGER, lost, "Packets that were dropped from the UE's leaving until then")
HO_RECORD(stall, HO_STALL_FIELDS);

#define HO_VIDEO_FRAME_FIELDS(X, T) \
    X(T, ID, ue, ue, "The UE") \
    X(T, INTEGER, flow, "Its flow") \
    X(T, INTEGER, frame, "From 1 within the flow") \
    X(T, INTEGER, bytes, "Its size, with its packets' headers") \
    X(T, REAL, sent_ms, "When the application sent it") \
    X(T, REAL, delay_ms, "Until its last packet arrived; NULL if one never did") \
    X(T, INTEGER, late, "1 if it was not whole within the flow's `budget_ms`, and else 0")
HO_RECORD(video_frame, HO_VIDEO_FRAME_FIELDS);

#define HO_PACKET_FIELDS(X, T) \
    X(T, ID, ue, ue, "The UE") \
    X(T, INTEGER, flow, "Its flow") \
    X(T, INTEGER, seq, "From 1 within the flow") \
    X(T, INTEGER, bytes, "Its size") \
    X(T, REAL, sent_ms, "When the application sent it") \
    X(T, REAL, delivered_ms, "When the other end had it; under TCP, before any wait for an earlier segment") \
    X(T, ID, cell, cell, "The cell that delivered it, or that last served the UE") \
    X(T, TEXT, fate, "`delivered`, `pending`, or why it was dropped: `overflow`, `discard`, `radio` if HARQ gave up in UM, `handover`, `scg_change`, `link_failure`, `idle` or `departure`") \
    X(T, REAL, core_ms, "The parts of its delay, which add up to it. First, the core network") \
    X(T, REAL, processing_ms, "Processing in the cell and the UE, and the trip between the nodes if it went through an SCG") \
    X(T, REAL, interruption_ms, "Without a cell, being forwarded, or behind the end marker") \
    X(T, REAL, grant_ms, "Uplink: until the cell could grant, after a scheduling request or a buffer status report; 0 if it was granting already") \
    X(T, REAL, queue_ms, "Waiting for slots, and in them, until its last byte had been sent once") \
    X(T, REAL, harq_ms, "HARQ's retransmissions") \
    X(T, REAL, rlc_ms, "RLC's retransmissions") \
    X(T, REAL, reordering_ms, "Waiting in PDCP for an earlier packet")
HO_RECORD(packet, HO_PACKET_FIELDS);
/* clang-format on */
