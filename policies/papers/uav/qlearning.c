#include "policies/papers/uav/tabular.h"

struct qlearning {
    HO_MEMBERS(HO_TABULAR_PARAMS)
    struct ho_learner learner;
};
HO_PARAMS_OF(struct qlearning, HO_TABULAR_PARAMS);

static void start(void *self, struct ho_host *host)
{
    ho_tabular_start(self, &((params *)self)->learner, host);
}

static int decide(void *self, struct ho_host *host, const struct ho_report *report)
{
    struct ho_situation situation = ho_agent_observe(host, report);

    return ho_tabular_decide(self, &((params *)self)->learner, host, &situation, true, NAN);
}

static void train(void *self, struct ho_trainer *trainer)
{
    ho_tabular_train(self, &((params *)self)->learner, trainer);
}

static void load(void *self, struct ho_host *host, const struct ho_knowledge *knowledge)
{
    ho_tabular_load(self, &((params *)self)->learner, knowledge);
}

HO_MODULE(ho_policy_model, policy_qlearning) = {
    { HO_NAMED("policy", "qlearning"),
      .doc = "Learned: a table of the value of staying or moving, by place, cell and signal." },
    .ue_size = sizeof(struct ho_last_step),
    .start = start,
    .triggers = ho_tabular_triggers,
    .decide = decide,
    .train = train,
    .load = load,
    .adjustable = HO_TABULAR_ADJUSTABLE,
};
