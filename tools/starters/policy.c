/* A handover policy for hosim: the strongest neighbour that is not too busy, after a least stay.
 *
 *     cc -O2 -shared -fPIC starter.c $(pkg-config --cflags --libs hosim) -o starter.so
 *     hosim run highway --plugin starter.so --policy starter policy.starter.stay_ms=500
 *
 * <hosim/policy.h> has all that a policy can see and do. */
#include <hosim/plugin.h>

/* Each row gives a member of `params`, a parameter for scripts and the command line, its range
 * check, its help and its row in the trace: type, name, default, least, greatest, meaning. */
/* clang-format off */
#define PARAMS(X) \
    X(NUMBER, margin_db, 3, 0, 30, "The lead that a neighbour must have") \
    X(NUMBER, ttt_ms, 160, 0, 5120, "How long the lead must last") \
    X(NUMBER, stay_ms, 1000, 0, 60000, "The least time in a cell") \
    X(NUMBER, max_load, 1, 0, 1, "A cell whose load is above this is passed over")
/* clang-format on */
HO_PARAMS(PARAMS);

/* What the policy remembers of each UE. */
struct memory {
    ho_time joined;
};

/* When UEs report: on event A3, and again for as long as it holds. Returns how many triggers. */
static int triggers(const void *self, struct ho_trigger out[HO_MAX_TRIGGERS])
{
    const params *p = self;

    out[0] = (struct ho_trigger){
        .event = HO_A3, .offset_db = p->margin_db, .ttt_ms = p->ttt_ms, .report_interval_ms = 240
    };
    return 1;
}

/* A UE has joined a cell. */
static void joined(void *self, struct ho_host *host, int ue, int cell)
{
    struct memory *memory = host->memory(host, ue);

    memory->joined = host->sim->queue.now;
}

/* A report has arrived. Returns the cell to hand over to, or HO_STAY. */
static int decide(void *self, struct ho_host *host, const struct ho_report *report)
{
    const params *p = self;
    const struct memory *memory = host->memory(host, report->ue);

    if (report->sent - memory->joined < ho_ms(p->stay_ms))
        return HO_STAY;

    /* The strongest comes first. Each has value[HO_RSRP], value[HO_RSRQ] and value[HO_SINR]. */
    for (int i = 0; i < report->count; i++)
        if (report->neighbours[i].load <= p->max_load)
            return report->neighbours[i].cell;
    return HO_STAY;
}

HO_MODULE(ho_policy_model, policy_starter) = {
    { HO_NAMED("policy", "starter"),
      .doc = "Hands over to the strongest neighbour that is not too busy, after a least stay." },
    .ue_size = sizeof(struct memory),
    .triggers = triggers,
    .connect = joined,
    .decide = decide,
};
