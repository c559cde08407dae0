/* A UE's part in the run, from its arrival to its departure. */
#pragma once

#include "models/network/network.h"

void ho_ue_wire(struct ho_network *network, const struct ho_ue *ue);

/* Schedules its arrival. */
void ho_ue_start(struct ho_ue_stack *stack);

/* Gives its layers their arrays, which take that many bytes, and computes its channel. Safe in
 * ho_in_parallel until a UE has left. */
void ho_ue_open(struct ho_ue_stack *stack, int thread);
size_t ho_ue_bytes(struct ho_ue_stack *stack);

void ho_ue_restart_totals(struct ho_ue_stack *stack);

/* Ends its part in the run, and publishes its totals. */
void ho_ue_finish(struct ho_ue_stack *stack, bool departed);
