/* A UE's traffic near its handover attempts and failures. Time counts in whole samples: those whose
 * middle is within `simulation.vicinity_ms` of such a moment, each of them once. */
#pragma once

#include "models/traffic/user_plane.h"

/* Without `vicinity_ms` a UE has none, and the rest do nothing. */
void ho_vicinity_lay_out(struct ho_user_plane *plane, struct ho_slab *slab);

/* Starts afresh, when the UE's other totals have. */
void ho_vicinity_restart(struct ho_user_plane *plane);

/* At each sample, with the link settled. Safe in ho_in_parallel. */
void ho_vicinity_sample(struct ho_user_plane *plane);

/* There is an attempt or a failure now. */
void ho_vicinity_mark(struct ho_user_plane *plane);

void ho_vicinity_publish(struct ho_user_plane *plane);
