/* A scheduler says in which order the UEs of a cell get a slot. Retransmissions go first, and then
 * the lowest priority number. Among equals the greatest metric wins, and takes the resource blocks
 * that it needs. */
#pragma once

#include "models/config/carrier.h"

/* What a UE has waiting. */
struct ho_request {
    int ue;
    int priority;       /* of its most urgent data */
    int64_t bytes;      /* of that priority; in the uplink, as far as it has reported them */
    ho_time deadline;   /* when the oldest of those outlasts its flow's budget, or 300 ms */
    ho_time served;     /* when its last slot began; negative before the first */
    float rate_mbps;    /* that it would get with this slot to itself */
    float average_mbps; /* that it got lately, with a time constant of 100 ms */
    double metric;
};

struct ho_slot {
    ho_time start;
    int cell;
    enum ho_direction direction;
};

struct ho_scheduler_model {
    struct ho_module module;

    /* Sets each metric. It is called only if there are two requests or more. */
    void (*rank)(const void *self, const struct ho_slot *slot, struct ho_request *requests,
                 int count);
};
