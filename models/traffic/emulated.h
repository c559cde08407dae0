/* A flow that carries IP packets from outside the simulator, with their contents. */
#pragma once

#include "models/traffic/application.h"

struct ho_emulated {
    HO_MEMBERS(HO_TRAFFIC_PARAMS)

    /* Set these before the run starts, in an instance that only one flow has. */
    void (*deliver)(void *user, const void *packet, int bytes);
    void *user;

    struct ho_flow *flow; /* from its start until the UE leaves */
    int64_t under_way;    /* packets */
};

extern const struct ho_traffic_model ho_traffic_emulated;

/* Sends a copy of the packet, now. Before the flow's start and after its stop it is ignored. */
void ho_emulated_send(struct ho_emulated *emulated, const void *packet, int bytes);
