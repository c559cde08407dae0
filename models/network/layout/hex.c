#include "models/network/layout/layout.h"

/* clang-format off */
#define PARAMS(X) \
    X(INTEGER, sites, 19, 1, HO_MAX_CELLS, "Sites, ring by ring from the centre: 7, 19 and 37 are whole rings") \
    X(NUMBER, isd_m, 500, 1, 1e6, "Distance between neighbouring sites") \
    X(FLAG, wrap, false, "Wrap-around: each UE sees the nearest image of each site, so there is no edge; it needs whole rings") \
    HO_LAYOUT_PARAMS(X, 3)
/* clang-format on */
HO_PARAMS(PARAMS);

/* Lattice point (a, b) is a steps east and b steps at 60 degrees from east. */
static double east_m(const params *p, int a, int b)
{
    return p->isd_m * (a + b / 2.0);
}

static double north_m(const params *p, int b)
{
    return p->isd_m * b * sqrt(0.75);
}

/* A cluster of n rings repeats at (n + 1, n), and at that turned by 60 degrees. */
static struct ho_wrap *wrap(struct ho_sim *sim, const params *p)
{
    struct ho_wrap *lattice = ho_alloc(&sim->scope, sizeof *lattice);
    int n = 0;

    while (3 * n * (n + 1) + 1 < p->sites)
        n++;
    if (3 * n * (n + 1) + 1 != p->sites)
        ho_refuse(sim, p, "layout.hex.wrap needs whole rings, such as %d sites",
                  3 * n * (n + 1) + 1);
    *lattice = (struct ho_wrap){ (float)east_m(p, n + 1, n), (float)north_m(p, n),
                                 (float)east_m(p, -n, 2 * n + 1), (float)north_m(p, 2 * n + 1) };
    return lattice;
}

static void make(struct ho_sim *sim, void *self)
{
    static const int steps[6][2] = {
        { -1, 1 }, { -1, 0 }, { 0, -1 }, { 1, -1 }, { 1, 0 }, { 0, 1 }
    };
    const params *p = self;
    int made = 1;

    if (p->wrap)
        p->cell->wrap = wrap(sim, p);
    ho_layout_site(sim, p->cell, p->sectors, 0, 0);
    for (int ring = 1; made < p->sites; ring++)
        for (int i = 0, a = ring, b = 0; i < 6 * ring && made < p->sites; i++, made++) {
            ho_layout_site(sim, p->cell, p->sectors, east_m(p, a, b), north_m(p, b));
            a += steps[i / ring][0];
            b += steps[i / ring][1];
        }
}

HO_MODULE(ho_module, layout_hex) = {
    HO_NAMED("layout", "hex"),
    .doc = "Sites on a hexagonal lattice. Each ring starts due east and runs anticlockwise.",
    .role = HO_ENTITY,
    .make = make,
};
