/* What a perfect prediction would save. */
#include "models/policy/truth.h"
#include "policies/papers/blind/search.h"

struct oracle {
    HO_SEARCH_MEMBERS
    struct ho_truth *truth;
};
HO_PARAMS_OF(struct oracle, HO_SEARCH_PARAMS);

static bool advise(void *self, struct ho_opportunity_record *opportunity)
{
    const params *p = self;

    return ho_truth_best_dbm(p->truth, opportunity->ue, ho_ms(opportunity->result_ms),
                             p->search.top) > p->search.usable_dbm;
}

static void start(void *self, struct ho_host *host)
{
    ho_search_start(self, host, advise);
    ((params *)self)->truth = ho_truth_open(host);
}

HO_MODULE(ho_policy_model, policy_gap_oracle) = {
    { HO_NAMED("policy", "gap_oracle"),
      .doc = "A bound, which no network can run: `gap_assisted`, but gaps open only if the true "
             "channel will meet B2 when their result comes.",
      .make = ho_search_make },
    .is_bound = true,
    .start = start,
    HO_SEARCH_FUNCTIONS,
};
