#include "models/network/layout/layout.h"

/* clang-format off */
#define PARAMS(X) \
    X(INTEGER, columns, required, 1, HO_MAX_CELLS, "Sites from west to east") \
    X(INTEGER, rows, 1, 1, HO_MAX_CELLS, "Sites from south to north; 1 for a road or a railway") \
    X(NUMBER, isd_m, 500, 1, 1e6, "Distance between neighbouring sites") \
    X(FLAG, wrap, false, "Wrap-around: each UE sees the nearest image of each site, so there is no edge") \
    HO_LAYOUT_PARAMS(X, 1)
/* clang-format on */
HO_PARAMS(PARAMS);

static void make(struct ho_sim *sim, void *self)
{
    const params *p = self;

    if (p->wrap) {
        struct ho_wrap *wrap = ho_alloc(&sim->scope, sizeof *wrap);

        *wrap = (struct ho_wrap){ .ax_m = (float)(p->columns * p->isd_m),
                                  .by_m = (float)(p->rows * p->isd_m) };
        p->cell->wrap = wrap;
    }
    for (int row = 0; row < p->rows; row++)
        for (int column = 0; column < p->columns; column++)
            ho_layout_site(sim, p->cell, p->sectors, column * p->isd_m, row * p->isd_m);
}

HO_MODULE(ho_module, layout_grid) = {
    HO_NAMED("layout", "grid"),
    .doc = "Sites on a square lattice, row by row from the south-west corner.",
    .role = HO_ENTITY,
    .make = make,
};
