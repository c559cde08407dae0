#include "models/channel/path/link_formula.h"
#include "models/channel/pathloss/pathloss.h"

/* clang-format off */
#define PARAMS(X) \
    X(FUNCTION, loss_db, required, "Takes a link, and returns its loss; it must depend on that link alone") \
    HO_SIGMA_PARAM(X)
/* clang-format on */

struct scripted_loss {
    HO_MEMBERS(PARAMS)
    struct ho_link_formula *formula;
};
HO_PARAMS_OF(struct scripted_loss, PARAMS);

static void make(struct ho_sim *sim, void *self)
{
    params *p = self;

    p->formula = ho_link_formula_make(sim, p, "pathloss.lua's loss_db", p->loss_db);
}

static void loss(const void *self, struct ho_path *path)
{
    const params *p = self;

    ho_straight_loss(path, 0, 0, p->sigma_db);
    ho_link_formula_add(p->formula, path);
}

HO_MODULE(ho_pathloss_model, pathloss_lua) = {
    { HO_NAMED("pathloss", "lua"), .doc = "Path loss written in the scenario.", .make = make },
    .loss = loss,
};
