#include "policies/classic/a3.h"

HO_PARAMS(HO_RSS_PARAMS);

HO_MODULE(ho_policy_model, policy_rss) = {
    { HO_NAMED("policy", "rss"),
      .doc =
          "The signal-strength baseline of papers: `a3` with a plain margin and a longer wait." },
    .triggers = ho_a3_triggers,
    .decide = ho_decide_strongest,
};
