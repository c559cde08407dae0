/* A learned policy for hosim: it learns how much levels jitter, and keeps a margin to match.
 *
 *     cc -O2 -shared -fPIC starter.c $(pkg-config --cflags --libs hosim) -o starter.so
 *     hosim train highway --plugin starter.so --policy starter -o starter.model
 *     hosim run highway --plugin starter.so --policy starter policy.starter.model=starter.model
 *
 * <hosim/policy.h> has the trainer, and what a model can hold. */
#include <hosim/plugin.h>
#include <string.h>

/* Every learned policy starts with HO_LEARNED_PARAMS. Each further row is a parameter: type, name,
 * default, least, greatest, meaning. */
/* clang-format off */
#define PARAMS(X) \
    HO_LEARNED_PARAMS(X) \
    X(INTEGER, episodes, 3, 1, 1000, "Runs to train on") \
    X(NUMBER, caution, 2, 0, 100, "The margin, in mean steps of the serving level")
/* clang-format on */

/* The parameters, and then the policy's own state. */
struct learner {
    HO_MEMBERS(PARAMS)
    double step_db; /* the mean change from one report to the next */
    double steps;   /* seen in training */
};
HO_PARAMS_OF(struct learner, PARAMS);

static int triggers(const void *self, struct ho_trigger out[HO_MAX_TRIGGERS])
{
    out[0] = (struct ho_trigger){ .event = HO_PERIODIC };
    return 1;
}

static int decide(void *self, struct ho_host *host, const struct ho_report *report)
{
    const struct learner *learner = self;
    double lead_db = report->neighbours[0].value[HO_RSRP] - report->serving.value[HO_RSRP];

    if (!report->count || lead_db <= learner->caution * learner->step_db)
        return HO_STAY;
    return report->neighbours[0].cell;
}

/* Decides during training. A UE's memory holds its last reading. */
static int learn(void *self, struct ho_host *host, const struct ho_report *report)
{
    struct learner *learner = self;
    struct ho_reading *last = host->memory(host, report->ue);
    double step_db = fabsf(report->serving.value[HO_RSRP] - last->value[HO_RSRP]);

    if (last->cell == report->serving.cell && isfinite(step_db))
        learner->step_db += (step_db - learner->step_db) / ++learner->steps;
    *last = report->serving;
    return decide(self, host, report);
}

/* Each episode is the scenario on a seed of its own. What `knowledge` gets is the model file. */
static void train(void *self, struct ho_trainer *trainer)
{
    static const struct ho_policy_model agent = { .ue_size = sizeof(struct ho_reading),
                                                  .triggers = triggers,
                                                  .decide = learn };
    struct learner *learner = self;

    for (int i = 0; i < learner->episodes; i++)
        trainer->episode(trainer, &agent, NAN);
    ho_know_part(trainer->knowledge, "step", "double/1", &learner->step_db, sizeof(double));
    ho_know_figure(trainer->knowledge, "step_db", NAN, learner->step_db);
}

/* A run has an instance of its own, and takes what was learned from the model. */
static void load(void *self, struct ho_host *host, const struct ho_knowledge *knowledge)
{
    struct learner *learner = self;
    const struct ho_part *part = ho_known_part(&host->sim->scope, knowledge, "step", "double/1");

    if (part->size != sizeof(double))
        ho_refuse_damaged(&host->sim->scope, knowledge, "step", "it is not one number");
    memcpy(&learner->step_db, part->bytes, sizeof(double));
}

HO_MODULE(ho_policy_model, policy_starter) = {
    { HO_NAMED("policy", "starter"), .doc = "Keeps a margin that suits how much levels jitter." },
    .triggers = triggers,
    .decide = decide,
    .train = train,
    .load = load,
    .adjustable = "caution",
};
