/* Looks for neighbours (A4) only while the serving cell is poor (A2), as ns-3's algorithm of the
 * same name decides. */
#include "models/policy/policy.h"

/* clang-format off */
#define PARAMS(X) \
    HO_QUANTITY_PARAM(X, rsrq) \
    X(NUMBER, threshold_db, unset, -300, 300, "On RSRQ or SINR, the serving cell is poor below this; unset, -13 or 2") \
    X(NUMBER, threshold_dbm, unset, -300, 100, "The same on RSRP; unset, -100") \
    X(NUMBER, offset_db, 1, -100, 100, "The least lead that the best neighbour must have") \
    X(NUMBER, hysteresis_db, 0, 0, 100, "Around the threshold") \
    X(NUMBER, ttt_ms, 0, 0, HO_MAX_DELAY_MS, "How long the serving cell must be poor") \
    X(NUMBER, report_interval_ms, 240, 1, HO_MAX_DELAY_MS, "How often neighbours are reported meanwhile") \
    HO_CARRIERS_PARAM(X, all)
/* clang-format on */
HO_PARAMS(PARAMS);

enum { SERVING = 1, NEIGHBOURS, ANY_LEVEL = -300 };

static void make(struct ho_sim *sim, void *self)
{
    params *p = self;
    bool power = p->quantity == HO_RSRP;
    double *threshold = power ? &p->threshold_dbm : &p->threshold_db;

    if (!isnan(power ? p->threshold_db : p->threshold_dbm))
        ho_refuse(sim, p,
                  "policy.a2a4 takes threshold_dbm with quantity = \"rsrp\", and "
                  "threshold_db with the others");
    if (isnan(*threshold))
        *threshold = (double[]){ [HO_RSRP] = -100, [HO_RSRQ] = -13, [HO_SINR] = 2 }[p->quantity];
}

static int triggers(const void *self, struct ho_trigger out[HO_MAX_TRIGGERS])
{
    const params *p = self;

    out[SERVING - 1] = (struct ho_trigger){
        .event = HO_A2,
        .quantity = p->quantity,
        .threshold_db = p->threshold_db,
        .threshold_dbm = p->threshold_dbm,
        .hysteresis_db = p->hysteresis_db,
        .ttt_ms = p->ttt_ms,
        .report_on_leave = true,
    };
    return 1;
}

static int decide(void *self, struct ho_host *host, const struct ho_report *report)
{
    const params *p = self;
    const struct ho_trigger any_neighbour = {
        .event = HO_A4,
        .quantity = p->quantity,
        .threshold_db = ANY_LEVEL,
        .threshold_dbm = ANY_LEVEL,
        .report_interval_ms = p->report_interval_ms,
        .carriers = p->carriers,
    };

    if (report->trigger == SERVING) {
        host->configure(host, report->ue, NEIGHBOURS,
                        report->reason == HO_LEAVE ? NULL : &any_neighbour);
        return HO_STAY;
    }
    if (report->count && report->neighbours[0].value[p->quantity] >=
                             report->serving.value[p->quantity] + p->offset_db)
        return report->neighbours[0].cell;
    return HO_STAY;
}

static void connect(void *self, struct ho_host *host, int ue, int cell)
{
    host->configure(host, ue, NEIGHBOURS, NULL);
}

HO_MODULE(ho_policy_model, policy_a2a4) = {
    { HO_NAMED("policy", "a2a4"),
      .doc = "While the serving cell is poor, hands over to the best neighbour if it is better.",
      .make = make },
    .triggers = triggers,
    .connect = connect,
    .decide = decide,
};
