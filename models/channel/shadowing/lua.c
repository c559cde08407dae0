#include "models/channel/path/link_formula.h"
#include "models/channel/shadowing/shadowing.h"

/* clang-format off */
#define PARAMS(X) \
    X(FUNCTION, loss_db, required, "Takes a link, and returns what to add to its path loss; it must depend on that link alone")
/* clang-format on */

struct scripted_shadow {
    HO_MEMBERS(PARAMS)
    struct ho_link_formula *formula;
};
HO_PARAMS_OF(struct scripted_shadow, PARAMS);

static void make(struct ho_sim *sim, void *self)
{
    params *p = self;

    p->formula = ho_link_formula_make(sim, p, "shadowing.lua's loss_db", p->loss_db);
}

static void shade(const void *self, struct ho_path *path)
{
    ho_link_formula_add(((const params *)self)->formula, path);
}

HO_MODULE(ho_shadowing_model, shadowing_lua) = {
    { HO_NAMED("shadowing", "lua"), .doc = "Shadowing written in the scenario.", .make = make },
    .shade = shade,
};
