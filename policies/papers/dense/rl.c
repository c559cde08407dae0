#include "policies/papers/dense/chooser.h"

#define PARAMS(X) HO_LEARNED_PARAMS(X) HO_CHOOSER_PARAMS(X)

struct rl {
    HO_MEMBERS(PARAMS)
    struct ho_chooser chooser;
};
HO_PARAMS_OF(struct rl, PARAMS);

static void start(void *self, struct ho_host *host)
{
    params *p = self;

    ho_chooser_start(&p->chooser, host, HO_CHOOSER_SETTINGS);
}

static int decide(void *self, struct ho_host *host, const struct ho_report *report)
{
    params *p = self;

    return ho_chooser_hear(&p->chooser, host, report)
               ? ho_chooser_decide(&p->chooser, host, report, HO_NO_ADVICE)
               : HO_STAY;
}

static void train(void *self, struct ho_trainer *trainer)
{
    ho_chooser_train(self, &((params *)self)->chooser, trainer);
}

static void load(void *self, struct ho_host *host, const struct ho_knowledge *knowledge)
{
    ho_chooser_load(&((params *)self)->chooser, knowledge);
}

HO_MODULE(ho_policy_model, policy_rl) = {
    { HO_NAMED("policy", "rl"),
      .doc = "Learned: a table of the value of staying or moving to either of the two best "
             "neighbours, by their lead, SINR, speed and load." },
    .ue_size = sizeof(struct ho_chooser_memory),
    .start = start,
    .triggers = ho_window_triggers,
    .connect = ho_window_connect,
    .decide = decide,
    .failure = ho_chooser_failure,
    .train = train,
    .load = load,
    .adjustable = "epsilon",
};
