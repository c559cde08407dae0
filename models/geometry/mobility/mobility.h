/* Movement is a chain of straight legs at constant velocity. Each leg follows from the one
 * before alone, so a copy of a leg can be run ahead without changing the UE's own. */
#pragma once

#include "models/config/ue.h"
#include "models/geometry/position.h"

struct ho_leg {
    double start_s, end_s;
    struct ho_vector from_m, velocity_mps;
    double odometer_m; /* at its start */
    int64_t index;     /* from 0 */
    struct ho_rng rng;
    const struct ho_ue *ue;
    const struct ho_mobility *mobility;
    const struct ho_area *area; /* the UE's own, or NULL */
    struct ho_vector memory;    /* for the model to keep from one leg to the next */
};

struct ho_mobility_model {
    struct ho_module module;

    /* Optional: checks or completes the model once the whole scenario is known. Called for each
     * UE, whose `leg` is about to be its first. */
    void (*prepare)(struct ho_sim *sim, void *self, struct ho_leg *leg);

    /* Gives the leg its velocity and end_s. It comes standing still for ever where the last one
     * ended, the first at time 0 where the UE was placed. May run on any thread. */
    void (*next)(const void *self, struct ho_leg *leg);
};

/* clang-format off */
#define HO_START_PARAMS(X) \
    X(NUMBER, x_m, unset, -HO_MAX_M, HO_MAX_M, "Where it starts, east; unset, the UE's own") \
    X(NUMBER, y_m, unset, -HO_MAX_M, HO_MAX_M, "Where it starts, north; unset, the UE's own") \
    X(NUMBER, z_m, unset, 0, 1e5, "Its height; unset, the UE's own")
/* clang-format on */

#define HO_MAX_MPS 1e4

/* Refuses a model whose legs are so short that a run would do little but plan them. */
void ho_check_leg_rate(struct ho_sim *sim, const void *model, double speed_mps, double leg_m);

/* Moves the leg on until it holds time `t_s`, and returns the position then. */
struct ho_vector ho_leg_seek(struct ho_leg *leg, double t_s);
double ho_leg_odometer_m(struct ho_leg *leg, double t_s);

/* For models. Coordinates that are NaN keep the leg's own. */
void ho_leg_jump(struct ho_leg *leg, struct ho_vector to_m);
void ho_leg_reach_at(struct ho_leg *leg, struct ho_vector to_m, double t_s);
void ho_leg_travel(struct ho_leg *leg, struct ho_vector to_m, double speed_mps);

/* The library's own. */

struct ho_leg ho_leg_first(struct ho_sim *sim, const struct ho_ue *ue);
