/* Traffic: sources of packets, and fluids, which have a rate but no packets. */
#pragma once

#include "core/module/sim.h"
#include "models/config/secondary.h"

/* clang-format off */
#define HO_TRAFFIC_PARAMS(X) HO_TRAFFIC_PARAMS_IN(X, downlink)
#define HO_TRAFFIC_PARAMS_IN(X, usual_direction) \
    X(NUMBER, start_s, 0, 0, HO_MAX_S, "When it starts, or when the UE arrives if that is later") \
    X(NUMBER, stop_s, unset, 0, HO_MAX_S, "Nothing is sent from this time on") \
    X(CHOICE, direction, usual_direction, "downlink|uplink", "To the UE, or from it") \
    X(CHOICE, rlc, unset, "am|um", "RLC's mode: acknowledged, or not; unset, `am`, or `um` for voice and video") \
    X(INTEGER, priority, unset, 1, 127, "A lower number goes first; unset, that of 5QI 9, which is 90, or 20 for voice, 30 for drone control and 68 for video") \
    X(NUMBER, discard_ms, unset, 0, HO_MAX_DELAY_MS, "PDCP's discard timer; unset, `downlink.discard_ms` in the downlink, or else none, or 100 for voice") \
    X(CHOICE, bearer, unset, HO_BEARER_TYPES, "The cell groups that carry it; unset, as `dual_connectivity.bearer`")
#define HO_PACKET_PARAMS(X, size, budget) \
    HO_TRAFFIC_PARAMS(X) \
    X(NUMBER, budget_ms, budget, 0, HO_MAX_DELAY_MS, "A packet that takes longer counts as late") \
    X(INTEGER, bytes, size, 1, 1e8, "Size of each packet")
/* clang-format on */

enum { HO_RLC_AM, HO_RLC_UM };

/* The start of every traffic module's instance, and of every packet source's. */
struct ho_traffic {
    HO_MEMBERS(HO_TRAFFIC_PARAMS)
};

#define HO_ANY_PACKET_PARAMS(X) HO_PACKET_PARAMS(X, unset, unset)
struct ho_packet_traffic {
    HO_MEMBERS(HO_ANY_PACKET_PARAMS)
};

/* What the time until a source's next packet is. In a steady stream it is part of a stall. */
enum ho_pace { HO_IRREGULAR, HO_STEADY, HO_PAUSED };

/* One flow's place in its stream of packets. */
struct ho_source {
    ho_time at;    /* of the last packet; at first, the flow's start */
    int64_t count; /* sent so far */
    ho_time until; /* for the model, as the end of a burst */
    struct ho_rng rng;
    double mbps; /* the mean that it is offering now, for the cell to plan by */
    enum ho_pace pace;
};

struct ho_fluid {
    double mbps; /* infinite for a full buffer */
    double buffer_ms;
};

/* A module has one of the two functions, or is one of the library's applications. */
struct ho_traffic_model {
    struct ho_module module;

    /* Moves source->at on to the next packet, and sets source->mbps. */
    void (*next)(const void *self, struct ho_source *source);

    struct ho_fluid (*fluid)(const void *self);

    const struct ho_application *application;

    /* For the parameters that are unset; 0 is the usual. */
    int rlc, priority;
    double discard_ms;

    /* For a call: its mean opinion score, when that share of its packets is lost or late, in runs
     * of that mean length, and the rest are played out after that delay. */
    double (*mos)(const void *self, double missed_share, double mean_run, double playout_ms);
};

#define HO_MIN_INTERVAL_MS 1e-4

static inline double ho_packet_mbps(int bytes, double interval_ms)
{
    return bytes * 8e-3 / interval_ms;
}
