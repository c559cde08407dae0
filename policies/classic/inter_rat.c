#include "policies/classic/inter_rat.h"

int ho_layer_rank(const void *self, struct ho_host *host, int cell)
{
    const struct ho_layered *p = self;
    int rat = (int)host->cell(host, cell).rat;

    return rat == p->prefer ? HO_LAYERS : rat;
}

enum ho_rat ho_layer_top(const void *self, struct ho_host *host)
{
    int top = 1;

    for (int cell = 2; cell <= host->cell_count; cell++)
        if (ho_layer_rank(self, host, cell) > ho_layer_rank(self, host, top))
            top = cell;
    return host->cell(host, top).rat;
}

struct ho_trigger ho_layer_trigger(const void *self, enum ho_event event, double threshold_dbm)
{
    const struct ho_layered *p = self;

    return (struct ho_trigger){
        .event = event,
        .offset_db = event == HO_A3 ? p->offset_db : 0,
        .threshold_dbm = threshold_dbm,
        .threshold2_dbm = p->fallback_dbm,
        .hysteresis_db = p->hysteresis_db,
        .ttt_ms = event == HO_A3 || event == HO_A1 ? p->ttt_ms : p->fallback_ttt_ms,
        .report_interval_ms = p->report_interval_ms,
        .carriers = event == HO_A3 ? HO_CARRIERS_SERVING : HO_CARRIERS_OTHER,
    };
}

void ho_layer_follow_a3(const void *self, struct ho_host *host, int ue)
{
    struct ho_trigger a3 = ho_layer_trigger(self, HO_A3, NAN);

    host->configure(host, ue, HO_ON_NEIGHBOUR, &a3);
}

void ho_layer_watch(const void *self, struct ho_host *host, int ue, bool poor, double threshold_dbm,
                    bool fall_back)
{
    struct ho_trigger change = ho_layer_trigger(self, poor ? HO_A1 : HO_A2, threshold_dbm);
    struct ho_trigger b2 = ho_layer_trigger(self, HO_B2, threshold_dbm);

    host->configure(host, ue, HO_ON_SERVING, &change);
    host->configure(host, ue, HO_ON_FALLBACK, poor && fall_back ? &b2 : NULL);
}
