#include "models/geometry/area/area.h"

/* clang-format off */
#define PARAMS(X) \
    X(NUMBER, radius_m, required, 0.5, HO_MAX_M, "Its radius") \
    X(NUMBER, x_m, 0, -HO_MAX_M, HO_MAX_M, "Its centre, east") \
    X(NUMBER, y_m, 0, -HO_MAX_M, HO_MAX_M, "Its centre, north")
/* clang-format on */
HO_PARAMS(PARAMS);

static struct ho_vector draw(const void *self, struct ho_rng *rng)
{
    const params *p = self;
    double radius_m = p->radius_m * sqrt(ho_uniform(rng)), angle = ho_between(rng, 0, 2 * HO_PI);

    return (struct ho_vector){ p->x_m + radius_m * cos(angle), p->y_m + radius_m * sin(angle),
                               NAN };
}

static double reach_m(const void *self, struct ho_vector from_m, double east, double north)
{
    const params *p = self;
    double x = from_m.x - p->x_m, y = from_m.y - p->y_m, along = x * east + y * north;

    if (hypot(x, y) > p->radius_m + 1e-6)
        return -1;
    return fmax(sqrt(fmax(along * along + p->radius_m * p->radius_m - x * x - y * y, 0)) - along,
                0);
}

static struct ho_vector inward(const void *self, struct ho_vector edge_m)
{
    const params *p = self;

    return (struct ho_vector){ (p->x_m - edge_m.x) / p->radius_m, (p->y_m - edge_m.y) / p->radius_m,
                               0 };
}

static double diameter_m(const void *self)
{
    return 2 * ((const params *)self)->radius_m;
}

static double size_m2(const void *self)
{
    return HO_PI / 4 * diameter_m(self) * diameter_m(self);
}

HO_MODULE(ho_area_model, area_disc) = {
    { HO_NAMED("area", "disc"), .doc = "A disc." },
    .draw = draw,
    .reach_m = reach_m,
    .inward = inward,
    .size_m2 = size_m2,
    .diameter_m = diameter_m,
};
