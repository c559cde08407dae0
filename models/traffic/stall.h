/* The longest wait for a flow's data around a change of cell. Time in which the source is silent,
 * and has nothing on its way, is no wait. */
#pragma once

#include "models/traffic/topics.h"

struct ho_flow;

struct ho_stall {
    struct ho_stall_record record; /* open if it has a `ue` */
    ho_time since;                 /* the latest delivery, or the end of the silence after it */
    ho_time settled;               /* the latest delivery or loss */
    bool lost_last;                /* it was a loss */
    int64_t awaited_bytes;
};

/* The UE leaves a cell, in that attempt, or with 0 by the link failure of that time. */
void ho_stall_open(struct ho_flow *flow, int64_t attempt, double failure_ms);

/* An SCG stops carrying data some time before it is given up. The first watches for a stall from
 * then on, which is published only if the second names its attempt. */
void ho_stall_watch(struct ho_flow *flow);
void ho_stall_blame(struct ho_flow *flow, int64_t attempt);

/* Publishes the stall that is open, if one is. */
void ho_stall_close(struct ho_flow *flow);

/* Each byte that the source hands over is later delivered or lost. */
void ho_stall_sent(struct ho_flow *flow, int64_t bytes);
void ho_stall_delivered(struct ho_flow *flow, int64_t bytes, ho_time at);
void ho_stall_lost(struct ho_flow *flow, int64_t bytes);
