/* What the policies for layers of different RATs share: the layers' order, A3 within a carrier,
 * and whether the serving cell is poor, which it is from A2 until A1. */
#pragma once

#include "models/policy/policy.h"

/* clang-format off */
#define HO_LAYER_PARAMS(X) \
    X(CHOICE, prefer, mmwave, HO_RATS, "The top layer; the others rank mmwave, nr, lte") \
    X(NUMBER, fallback_dbm, -118, -300, 100, "B2: a cell to fall back to must be above this") \
    X(NUMBER, offset_db, 2, -100, 100, "A3: the lead that a neighbour on the serving carrier must have") \
    X(NUMBER, hysteresis_db, 1, 0, 100, "Of every event") \
    X(NUMBER, ttt_ms, 160, 0, HO_MAX_DELAY_MS, "Time-to-trigger of A3 and A1") \
    X(NUMBER, fallback_ttt_ms, 40, 0, HO_MAX_DELAY_MS, "That of A2 and B2") \
    X(NUMBER, report_interval_ms, 240, 1, HO_MAX_DELAY_MS, "The UE reports a neighbour again after this, if it has not been moved")
/* clang-format on */

/* The start of such a policy's instance. */
struct ho_layered {
    HO_MEMBERS(HO_LAYER_PARAMS)
};

enum { HO_LAYERS = HO_MMWAVE + 1 };

/* Triggers' numbers. A policy numbers any others from the last. */
enum { HO_ON_NEIGHBOUR = 1, HO_ON_SERVING, HO_ON_FALLBACK, HO_OWN_TRIGGERS };

/* Greater for a higher layer. */
int ho_layer_rank(const void *self, struct ho_host *host, int cell);

/* The highest that has a cell. */
enum ho_rat ho_layer_top(const void *self, struct ho_host *host);

/* A3 is on the serving carrier, and the rest on the others. */
struct ho_trigger ho_layer_trigger(const void *self, enum ho_event event, double threshold_dbm);

void ho_layer_follow_a3(const void *self, struct ho_host *host, int ue);

/* Awaits A2 at that threshold, or A1 if the cell is poor. With `fall_back` a poor cell also has B2,
 * and so gaps. */
void ho_layer_watch(const void *self, struct ho_host *host, int ue, bool poor, double threshold_dbm,
                    bool fall_back);
