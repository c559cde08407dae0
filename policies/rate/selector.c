#include "policies/rate/selector.h"

enum {
    RULES = HO_FROM_TREES * HO_LEADS,
    MIDDLING = (HO_FROM_SMOOTH_RATES + 1) * HO_LEADS + HO_LEADS / 2
};

/* Advisers are in the order of their sources. */
static int source_of(int adviser)
{
    if (adviser < RULES)
        return adviser / HO_LEADS;
    return adviser < RULES + HO_REGRETS ? HO_FROM_TREES
                                        : HO_FROM_PLAN + adviser - RULES - HO_REGRETS;
}

static float margin_of(int adviser, float price_mbit)
{
    /* The time in which a lead in rate must earn the price back. */
    static const float payback_s[HO_LEADS] = { 0.4F, 0.7F, 1.1F, 1.7F, 2.6F, 4, 7, 12 };
    /* Hindsight never gains over one price by moving, since it could always move a step later. */
    static const float regrets[HO_REGRETS] = { 0.3F, 0.42F, 0.54F, 0.66F, 0.78F };

    if (adviser < RULES)
        return price_mbit / payback_s[adviser % HO_LEADS];
    return adviser < RULES + HO_REGRETS ? regrets[adviser - RULES] : price_mbit;
}

/* A challenger must be well ahead, or the keenest of several near-equals would make every move. */
static void rank(struct ho_panel *panel, double lead_mbit)
{
    double *scores = panel->scores_mbit;
    int best = 0;

    for (int a = 0; a < HO_ADVISERS; a++) {
        int *leader = &panel->ranked[source_of(a) + 1];

        best = scores[a] > scores[best] ? a : best;
        if ((a + 1 == HO_ADVISERS || source_of(a + 1) != source_of(a)) &&
            scores[best] > scores[*leader] + lead_mbit)
            *leader = best;
    }

    double top = scores[best];

    for (int a = 0; a < HO_ADVISERS; a++)
        scores[a] =
            scores[a] - top > -panel->patience_mbit ? scores[a] - top : -panel->patience_mbit;
}

void ho_panel_start(struct ho_panel *panel, double price_mbit, double patience_mbit,
                    const double *scores_mbit)
{
    *panel = (struct ho_panel){ .price_mbit = (float)price_mbit, .patience_mbit = patience_mbit };
    for (int a = 0; a < HO_ADVISERS; a++)
        panel->scores_mbit[a] = scores_mbit ? scores_mbit[a] : (a == MIDDLING) * price_mbit;
    rank(panel, 0);
}

int ho_panel_decide(struct ho_panel *panel, struct ho_shadows *shadows,
                    const struct ho_rates *rates, const struct ho_advice *advice, float lost_mbit)
{
    int leader = panel->ranked[advice->sources], best[HO_SOURCES] = { 0 };

    for (int source = 0; source < advice->sources; source++)
        best[source] = ho_rates_best(rates, advice->values[source]);
    for (int a = 0; a < HO_ADVISERS; a++) {
        int acting = source_of(a) < advice->sources ? a : leader, source = source_of(acting);
        int from = shadows->slots[a] ? shadows->slots[a] - 1 : rates->serving;
        int to = ho_rates_follow(rates, from, best[source], advice->values[source],
                                 margin_of(acting, panel->price_mbit));

        panel->scores_mbit[a] +=
            rates->mbps[from] * rates->step_s - (to != from ? panel->price_mbit + lost_mbit : 0);
        shadows->slots[a] = (signed char)(to + 1);
    }
    rank(panel, panel->patience_mbit / 4);

    int source = source_of(leader);

    panel->decisions[source]++;
    return ho_rates_follow(rates, rates->serving, best[source], advice->values[source],
                           margin_of(leader, panel->price_mbit));
}
