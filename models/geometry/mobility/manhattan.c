/* The Manhattan grid of TR 36.885, A.1.2. Each leg ends at a crossing, and
 * leg->memory holds that crossing's column and row, and the heading in quarter turns. */
#include "models/geometry/mobility/mobility.h"

/* clang-format off */
#define PARAMS(X) \
    X(INTEGER, columns, required, 1, 1e5, "Blocks from west to east, with a street on either side of each") \
    X(INTEGER, rows, required, 1, 1e5, "Blocks from south to north") \
    X(NUMBER, spacing_m, 100, 1, 1e5, "From the middle of one street to that of the next") \
    X(NUMBER, x_m, 0, -HO_MAX_M, HO_MAX_M, "East, of the south-west crossing") \
    X(NUMBER, y_m, 0, -HO_MAX_M, HO_MAX_M, "North, of the same") \
    X(NUMBER, speed_mps, 10, 0.001, HO_MAX_MPS, "Its constant speed") \
    X(NUMBER, turn_share, 0.5, 0, 1, "The chance that it turns at a crossing, left and right alike")
/* clang-format on */
HO_PARAMS(PARAMS);

static const int east[] = { 0, 1, 0, -1 }, north[] = { 1, 0, -1, 0 };

static void make(struct ho_sim *sim, void *self)
{
    const params *p = self;

    ho_check_leg_rate(sim, p, p->speed_mps, p->spacing_m);
}

static bool stays_inside(const params *p, struct ho_vector crossing, int heading)
{
    double column = crossing.x + east[heading], row = crossing.y + north[heading];

    return column >= 0 && column <= p->columns && row >= 0 && row <= p->rows;
}

/* At the grid's edge, the ways that are left keep their odds. */
static int choose_heading(const params *p, struct ho_leg *leg)
{
    const double least_odds = 1e-9;
    double total = 0;
    int chosen = 0;

    for (int turn = -1; turn <= 1; turn++) {
        int heading = ((int)leg->memory.z + turn + 4) % 4;
        double odds = least_odds + (turn ? p->turn_share / 2 : 1 - p->turn_share);

        if (stays_inside(p, leg->memory, heading) &&
            ho_uniform(&leg->rng) * (total += odds) <= odds)
            chosen = heading;
    }
    return chosen;
}

static struct ho_vector place(const params *p, double column, double row)
{
    return (struct ho_vector){ p->x_m + column * p->spacing_m, p->y_m + row * p->spacing_m, NAN };
}

/* Any point of any street is as likely, in either direction. */
static int start(const params *p, struct ho_leg *leg)
{
    int heading;

    do {
        leg->memory.x = floor(ho_uniform(&leg->rng) * (p->columns + 1));
        leg->memory.y = floor(ho_uniform(&leg->rng) * (p->rows + 1));
        heading = (int)(4 * ho_uniform(&leg->rng));
    } while (!stays_inside(p, leg->memory, heading));

    double share = ho_uniform(&leg->rng);

    ho_leg_jump(leg, place(p, leg->memory.x + share * east[heading],
                           leg->memory.y + share * north[heading]));
    return heading;
}

static void next(const void *self, struct ho_leg *leg)
{
    const params *p = self;
    int heading = leg->index ? choose_heading(p, leg) : start(p, leg);

    leg->memory = (struct ho_vector){ leg->memory.x + east[heading], leg->memory.y + north[heading],
                                      heading };
    ho_leg_travel(leg, place(p, leg->memory.x, leg->memory.y), p->speed_mps);
}

HO_MODULE(ho_mobility_model, mobility_manhattan) = {
    { HO_NAMED("mobility", "manhattan"),
      .doc = "Drives along a grid of streets from a random point of it, and turns at random.",
      .make = make },
    .next = next,
};
