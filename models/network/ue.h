/* A UE. Each stage of the pipeline keeps its state in one member. */
#pragma once

#include "models/config/cell.h"
#include "models/geometry/mobility/mobility.h"
#include "models/phy/l1_measurement.h"
#include "models/phy/link.h"
#include "models/phy/tracked_cells.h"
#include "models/rrc/gaps.h"
#include "models/rrc/handover.h"
#include "models/rrc/meas_id.h"
#include "models/rrc/rlf.h"
#include "models/traffic/bearer.h"
#include "models/traffic/vicinity.h"

/* clang-format off */
#define HO_UE_PARAMS(X) \
    X(OBJECT, cell, unset, cell, "The cell that it starts on; unset, the strongest that has room") \
    X(OBJECT, mobility, unset, mobility, "How it moves; unset, it stands still") \
    X(OBJECTS, traffic, unset, traffic, "Its downlink flows") \
    X(CHOICE, traffic_class, embb, "embb|urllc|mmtc", "Its slice's service type, which only policies read") \
    X(NUMBER, x_m, 0, -HO_MAX_M, HO_MAX_M, "Where it starts, east, unless its mobility says") \
    X(NUMBER, y_m, 0, -HO_MAX_M, HO_MAX_M, "Where it starts, north, unless its mobility says") \
    X(NUMBER, z_m, 1.5, 0, 1e5, "Its height, unless its mobility says") \
    X(NUMBER, start_s, 0, 0, HO_MAX_S, "When it joins the run") \
    X(NUMBER, stop_s, unset, 0, HO_MAX_S, "When it leaves; unset, never") \
    X(FLAG, files_route, false, "Whether the network knows where it will go, as from a flight plan or a timetable") \
    X(TEXT, name, unset, "A label for the trace")
/* clang-format on */

struct ho_ue {
    HO_MEMBERS(HO_UE_PARAMS)
    struct ho_area *area; /* the one that a placement put it in */
    struct ho_timer presence;
    ho_time counted_from; /* its arrival, or the end of the warm-up */
    double counted_from_m;
    struct ho_leg leg; /* the current one */
    bool present, gone;
    struct ho_handovers handovers;

    /* In the order that lets a sample, and a tick, each read one stretch of memory. */
    struct ho_monitor monitor;
    struct ho_vicinity *vicinity;
    struct ho_bearer bearer;
    struct ho_link link;
    struct ho_world *world;
    int present_index;
    struct ho_view view;
    struct ho_meter meter;
    struct ho_watches watches;
    struct ho_gaps gaps;

    void *policy_memory;
};

extern const struct ho_module ho_ue_module;

/* Schedules its arrival. */
void ho_ue_start(struct ho_ue *ue);

/* Forgets its totals so far. */
void ho_ue_restart_totals(struct ho_ue *ue);

/* Ends its part in the run, and publishes its totals. */
void ho_ue_finish(struct ho_ue *ue, bool departed);

/* Also brings ue->leg, and so its velocity, up to now. */
struct ho_vector ho_ue_position(struct ho_ue *ue);

/* Publishes an event of this UE's. */
void ho_ue_event(struct ho_ue *ue, const char *kind, const struct ho_cell *cell,
                 const struct ho_cell *peer, const char *detail);

static inline struct ho_queue *ho_ue_queue(const struct ho_ue *ue)
{
    return &ue->world->sim->queue;
}
