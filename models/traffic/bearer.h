/* A UE's way from the core network to the air: one queue, first in first out, which follows the
 * UE from cell to cell. The rate is constant between settlements, so departures are computed
 * then, to the nanosecond, rather than scheduled. */
#pragma once

#include "models/traffic/flow.h"
#include "models/traffic/topics.h"

/* clang-format off */
#define HO_DOWNLINK_PARAMS(X) \
    X(NUMBER, core_ms, 1, 0, HO_MAX_DELAY_MS, "From the core network to the cell") \
    X(NUMBER, processing_ms, 3, 0, HO_MAX_DELAY_MS, "In the cell and the UE together, counted before transmission") \
    X(FLAG, slot_alignment, true, "Whether a packet waits for the start of a slot") \
    X(INTEGER, queue_packets, 10000, 1, 1e7, "Most packets on their way to one UE, the one on the air included; more are dropped") \
    X(NUMBER, discard_ms, unset, 0, HO_MAX_DELAY_MS, "PDCP's discard timer: a packet that has waited this long at the cell is dropped")
/* clang-format on */

struct ho_downlink {
    HO_MEMBERS(HO_DOWNLINK_PARAMS)
    ho_time core, processing, discard;
};

extern const struct ho_module ho_downlink_module;

enum ho_forwarding { HO_FORWARD_NONE, HO_FORWARD_TRUE, HO_FORWARD_LOSSLESS, HO_FORWARD_SEAMLESS };

struct ho_bearer {
    ho_time busy_from;  /* when there is next anything to serve */

    struct ho_packet *ring;
    int head, count, room;
    double queued_bits, head_sent_bits;
    struct ho_flow *flows;
    int flow_count, fluid_count;
    int steady_count, greedy_count; /* of the flows that now offer a finite rate, and an infinite */
    double steady_mbps;

    const struct ho_cell *cell; /* that serves, or last did */
    bool detoured;              /* the core network still sends to the cell that the UE left */
    const char *lost_as;        /* the fate of such packets, if they are not forwarded */
    ho_time detour;             /* or the time that forwarding adds */
    struct ho_transfer_record transfer; /* since the UE last left a cell; no `ue` before that */
};

/* Starts and ends the UE's flows. */
void ho_bearer_open(struct ho_user_plane *plane);
void ho_bearer_close(struct ho_user_plane *plane, bool departed);

/* Sends what a constant rate allows between `from` and now. */
void ho_bearer_serve(struct ho_user_plane *plane, ho_time from, double mbps);

/* The UE is about to leave its cell. Packets that are not forwarded are dropped with `fate`. */
void ho_bearer_detach(struct ho_user_plane *plane, enum ho_forwarding forwarding, ho_time trip,
                      const char *fate);
void ho_bearer_attach(struct ho_user_plane *plane);

/* From now on the core network sends to the serving cell. */
void ho_bearer_switch_path(struct ho_user_plane *plane);

void ho_bearer_publish(struct ho_user_plane *plane, ho_time span);
