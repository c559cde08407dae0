/* The standard procedure, and the ways to thin it out that need no knowledge. */
#include "policies/papers/blind/search.h"

/* clang-format off */
#define OWN_PARAMS(X) X(NUMBER, skip_share, 0, 0, 1, "Share of the opportunities that are skipped at random")
#define PARAMS(X) HO_SEARCH_PARAMS(X) OWN_PARAMS(X)
HO_PARAMS_OF(struct { HO_SEARCH_MEMBERS OWN_PARAMS(HO_MEMBER) }, PARAMS);
/* clang-format on */

static bool advise(void *self, struct ho_opportunity_record *opportunity)
{
    const params *p = self;

    return ho_search_draw(&p->search, opportunity) > p->skip_share;
}

static void start(void *self, struct ho_host *host)
{
    ho_search_start(self, host, advise);
}

HO_MODULE(ho_policy_model, policy_gap_assisted) = {
    { HO_NAMED("policy", "gap_assisted"),
      .doc = "From A2 until A1, opens gaps again and again to look for the top layer, and moves "
             "there on B2. Within a carrier it follows A3.",
      .make = ho_search_make },
    .start = start,
    HO_SEARCH_FUNCTIONS,
};
