/* Layers of different RATs, as networks run them. Measuring another carrier costs gaps, so a UE on
 * the top layer does it only between A2 and A1. One on a lower layer always looks upwards (B1). */
#include "policies/classic/inter_rat.h"

/* clang-format off */
#define PARAMS(X) \
    HO_LAYER_PARAMS(X) \
    X(NUMBER, threshold_dbm, -105, -300, 100, "A2, A1 and B2: the serving cell is poor below this, and is left for one that leads by `offset_db`") \
    X(NUMBER, return_dbm, -100, -300, 100, "B1: a cell of a higher layer is taken above this") \
    X(NUMBER, return_ttt_ms, 320, 0, HO_MAX_DELAY_MS, "Time-to-trigger of B1")
/* clang-format on */

struct a2b2 {
    HO_MEMBERS(PARAMS)
    enum ho_rat top;
    bool several_bands[HO_LAYERS];
};
HO_PARAMS_OF(struct a2b2, PARAMS);

enum { OTHER_BAND = HO_OWN_TRIGGERS, HIGHER_LAYER };

static void make(struct ho_sim *sim, void *self)
{
    const params *p = self;

    if (p->return_dbm < p->threshold_dbm)
        ho_refuse(sim, p,
                  "policy.a2b2.return_dbm (%g) must be at least threshold_dbm (%g), or a UE would "
                  "return to a cell that is poor",
                  p->return_dbm, p->threshold_dbm);
}

static void start(void *self, struct ho_host *host)
{
    params *p = self;
    double freq_mhz[HO_LAYERS] = { 0 };
    int top_rank = -1;

    for (int cell = 1; cell <= host->cell_count; cell++) {
        struct ho_cell_facts facts = host->cell(host, cell);

        if (facts.scg_only)
            continue;
        if (ho_layer_rank(p, host, cell) > top_rank) {
            top_rank = ho_layer_rank(p, host, cell);
            p->top = facts.rat;
        }
        p->several_bands[facts.rat] |= freq_mhz[facts.rat] && freq_mhz[facts.rat] != facts.freq_mhz;
        freq_mhz[facts.rat] = facts.freq_mhz;
    }
}

/* A5 is to the other bands of the serving RAT what B2 is to other RATs. */
static void set_poor(const params *p, struct ho_host *host, int ue, int cell, bool poor)
{
    struct ho_trigger a5 = ho_layer_trigger(p, HO_A5, p->threshold_dbm);

    ho_layer_watch(p, host, ue, poor, p->threshold_dbm, true);
    host->configure(host, ue, OTHER_BAND,
                    poor && p->several_bands[host->cell(host, cell).rat] ? &a5 : NULL);
}

static void connect(void *self, struct ho_host *host, int ue, int cell)
{
    const params *p = self;
    struct ho_trigger b1 = ho_layer_trigger(p, HO_B1, p->return_dbm);

    b1.ttt_ms = p->return_ttt_ms;
    ho_layer_follow_a3(p, host, ue);
    host->configure(host, ue, HIGHER_LAYER, host->cell(host, cell).rat != p->top ? &b1 : NULL);
    set_poor(p, host, ue, cell, false);
}

static bool will_do(const params *p, struct ho_host *host, const struct ho_report *report,
                    const struct ho_reading *neighbour)
{
    /* B1 and B2 list the SCG's cells too, which are for dual connectivity's rules to choose. */
    if (report->trigger != HO_ON_NEIGHBOUR && host->cell(host, neighbour->cell).scg_only)
        return false;
    if (report->trigger == HIGHER_LAYER)
        return ho_layer_rank(p, host, neighbour->cell) >
               ho_layer_rank(p, host, report->serving.cell);
    return report->trigger == HO_ON_NEIGHBOUR ||
           neighbour->value[HO_RSRP] > report->serving.value[HO_RSRP] + p->offset_db;
}

static int decide(void *self, struct ho_host *host, const struct ho_report *report)
{
    if (report->trigger == HO_ON_SERVING) {
        set_poor(self, host, report->ue, report->serving.cell, report->event == HO_A2);
        return HO_STAY;
    }
    for (int i = 0; i < report->count; i++)
        if (will_do(self, host, report, &report->neighbours[i]))
            return report->neighbours[i].cell;
    return HO_STAY;
}

HO_MODULE(ho_policy_model, policy_a2b2) = {
    { HO_NAMED("policy", "a2b2"),
      .doc = "Keeps a UE on the highest layer that is good, and falls back to another RAT or band "
             "when that is poor. Within a carrier it follows A3.",
      .make = make },
    .start = start,
    .connect = connect,
    .decide = decide,
};
