/* Traffic with two ends that answer each other, or that makes more of its packets than their delay.
 * The flow's own direction is forward, and only those packets count in its totals. Its bearer
 * carries the reverse ones too. Its parameters start with HO_TRAFFIC_PARAMS, and then `budget_ms`
 * if it has one. flow->source.rng is its own. */
#pragma once

#include "models/traffic/user_plane.h"

struct ho_application {
    size_t size;         /* of flow->state, which starts as zeros */
    bool tells_progress; /* stalls, gaps and goodput go by ho_flow_progress, not by packets */

    /* At the flow's start. flow->timer is the application's, and is stopped for it at the end. */
    void (*start)(struct ho_flow *flow);

    /* The rest are optional. A packet has reached the far end, now. This may send. */
    void (*receive)(struct ho_flow *flow, enum ho_direction direction,
                    const struct ho_packet *packet);

    /* One never will. No real end knows that, so it serves only for counting, and must not send. */
    void (*lose)(struct ho_flow *flow, enum ho_direction direction, const struct ho_packet *packet);

    /* The UE's part in the run ends: any further timers must stop. It comes even if the flow never
     * started. */
    void (*stop)(struct ho_flow *flow);

    /* Adds its own columns. `span` is the UE's time in the run since the warm-up. */
    void (*summarise)(const struct ho_flow *flow, ho_time span, struct ho_flow_record *record);
};

/* Sends an IP packet, now. Returns its `seq`, which counts from 1 in each direction. */
int64_t ho_flow_send(struct ho_flow *flow, enum ho_direction direction, int bytes);

/* The receiving application has that much more payload, now. The sending one has announced it with
 * ho_stall_sent. */
void ho_flow_progress(struct ho_flow *flow, int64_t bytes);

/* For source.c and flow.c. */
static inline bool ho_tells_progress(const struct ho_flow *flow)
{
    return flow->model->application && flow->model->application->tells_progress;
}

void ho_application_open(struct ho_flow *flow, ho_time start);
void ho_application_close(struct ho_flow *flow);
void ho_application_deliver(struct ho_flow *flow, enum ho_direction direction,
                            const struct ho_packet *packet, ho_time at);
