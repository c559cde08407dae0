#include "models/geometry/mobility/mobility.h"

/* clang-format off */
#define PARAMS(X) \
    HO_START_PARAMS(X) \
    X(NUMBER, speed_mps, 20, 0, HO_MAX_MPS, "Along the curve") \
    X(NUMBER, amplitude_m, required, -1e6, 1e6, "How far it swings, first to the left") \
    X(NUMBER, wavelength_m, required, 1, 1e7, "How far it advances in one cycle") \
    X(NUMBER, heading_deg, 90, -360, 360, "Direction of advance, clockwise from north") \
    X(NUMBER, length_m, unset, 1, 1e9, "Distance along the curve at which it turns round, to shuttle back and forth")
/* clang-format on */
HO_PARAMS(PARAMS);

/* The curve is flown as chords, which stray from it by 5 millionths of the amplitude. */
enum { CHORDS_A_CYCLE = 1024 };

static void make(struct ho_sim *sim, void *self)
{
    const params *p = self;

    ho_check_leg_rate(sim, p, p->speed_mps,
                      hypot(p->wavelength_m, 4 * p->amplitude_m) / CHORDS_A_CYCLE);
}

static struct ho_vector point(const params *p, double chords)
{
    double heading = p->heading_deg * HO_PI / 180, cycles = chords / CHORDS_A_CYCLE;
    double ahead_m = p->wavelength_m * cycles, left_m = p->amplitude_m * sin(2 * HO_PI * cycles);

    return (struct ho_vector){ ahead_m * sin(heading) - left_m * cos(heading),
                               ahead_m * cos(heading) + left_m * sin(heading), 0 };
}

/* leg->memory holds the place on the curve in chords (x), the direction (y) and the distance
 * from the start (z). The turn may fall inside a chord. */
static void next(const void *self, struct ho_leg *leg)
{
    const params *p = self;
    struct ho_vector *at = &leg->memory;

    if (leg->index == 0)
        ho_leg_jump(leg, (struct ho_vector){ p->x_m, p->y_m, p->z_m });
    if (at->x == 0)
        *at = (struct ho_vector){ .y = 1 };

    double chord = at->y > 0 ? at->x : ceil(at->x) - 1;
    struct ho_vector a = point(p, chord), b = point(p, chord + 1);
    double chord_m = hypot(b.x - a.x, b.y - a.y);
    double share = at->y > 0 ? fmin(1, (p->length_m - at->z) / chord_m) : chord - at->x;

    ho_leg_travel(leg,
                  (struct ho_vector){ leg->from_m.x + share * (b.x - a.x),
                                      leg->from_m.y + share * (b.y - a.y), NAN },
                  p->speed_mps);
    at->x = at->y > 0 ? chord + share : chord;
    at->z += share * chord_m;
    at->y = share < 1 ? -1 : 1;
}

HO_MODULE(ho_mobility_model, mobility_sinusoidal) = {
    { HO_NAMED("mobility", "sinusoidal"), .doc = "A sine curve, flown at constant speed.",
      .make = make },
    .next = next,
};
