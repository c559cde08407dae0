#include "policies/rate/selector.h"

#include <limits.h>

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
    if (adviser < RULES + HO_REGRETS)
        return regrets[adviser - RULES];
    return source_of(adviser) < HO_FROM_STREAMS ? price_mbit
                                                : 1.25F * price_mbit; /* they are noisier */
}

/* A challenger must be well ahead, or the keenest of several near-equals would make every move. */
static void rank(struct ho_panel *panel, double lead_mbit)
{
    double *scores = panel->scores_mbit;
    int best = 0;

    for (int a = 0; a < HO_ADVISERS; a++) {
        int *leader = &panel->ranked[source_of(a)];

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

void ho_panel_start(struct ho_panel *panel, const struct ho_host *host,
                    const struct ho_prices *prices, double patience_mbit, const double *scores_mbit)
{
    bool fears_outage = isfinite(host->qout_db) && prices->no_data_mbit_per_s > 0;

    *panel = (struct ho_panel){
        .prices = *prices,
        .ping_pong_reports =
            (int)ho_earlier((host->ping_pong + host->period - 1) / host->period, SHRT_MAX),
        .lag_reports =
            fears_outage ? (int)ho_later(ho_seconds(HO_REPORT_LAG_S) / host->period, 1) : 0,
        .patience_mbit = patience_mbit,
    };
    for (int a = 0; a < HO_ADVISERS; a++)
        panel->scores_mbit[a] =
            scores_mbit ? scores_mbit[a] : (a == MIDDLING) * prices->handover_mbit;
    rank(panel, 0);
}

static int leader_among(const struct ho_panel *panel, unsigned sources)
{
    int leader = panel->ranked[HO_SOURCES - 1];

    while (!(sources >> source_of(leader) & 1))
        leader = panel->ranked[source_of(leader) - 1];
    return leader;
}

int ho_panel_source(const struct ho_panel *panel, unsigned sources)
{
    return source_of(leader_among(panel, sources));
}

static bool is_return(const struct ho_panel *panel, struct ho_adviser_stay stay, int slot)
{
    return stay.reports < panel->ping_pong_reports && stay.last_slot == slot + 1;
}

static struct ho_adviser_stay step(struct ho_adviser_stay stay, int slot)
{
    if (stay.slot && stay.slot != slot + 1)
        return (struct ho_adviser_stay){ (signed char)(slot + 1), stay.slot, 0 };
    return (struct ho_adviser_stay){ (signed char)(slot + 1), stay.last_slot,
                                     (short)(stay.reports + (stay.reports < SHRT_MAX)) };
}

/* The streams' values have the risk of a weak link in them, so they need no rescue. */
static int advise(const struct ho_panel *panel, int adviser, struct ho_adviser_stay stay, int best,
                  const struct ho_rates *rates, const struct ho_advice *advice)
{
    const struct ho_prices *prices = &panel->prices;
    const float *values = advice->values[source_of(adviser)];
    int from = stay.slot - 1;

    if (best == from)
        return from;

    float dearer =
        is_return(panel, stay, best) ? prices->ping_pong_mbit / prices->handover_mbit : 0;
    float margin = margin_of(adviser, prices->handover_mbit) * (1 + dearer);

    if (source_of(adviser) >= HO_FROM_STREAMS)
        return values[best] > values[from] + margin ? best : from;
    return ho_rates_follow(rates, from, best, values, margin,
                           HO_RESCUE_LEAD_DB * (1 + 1.5F * dearer));
}

static int best_by(int source, const struct ho_rates *rates, const struct ho_advice *advice)
{
    const float *values = advice->values[source];
    int best = rates->serving;

    if (source < HO_FROM_STREAMS)
        return ho_rates_best(rates, values);
    for (int s = 0; s < HO_LANES; s++)
        best = !rates->misses[s] && values[s] > values[best] ? s : best;
    return best;
}

int ho_panel_decide(struct ho_panel *panel, struct ho_shadows *shadows,
                    const struct ho_rates *rates, const struct ho_advice *advice)
{
    int leader = leader_among(panel, advice->sources), source = source_of(leader);

    panel->decisions[source]++;
    shadows->real = step(shadows->real, rates->serving);
    return advise(panel, leader, shadows->real, best_by(source, rates, advice), rates, advice);
}

/* Reports lag, so for a while after a move they still tell of the time in the cell that was left,
 * and of whether the command could have arrived. */
static float earnings_mbit(const struct ho_panel *panel, struct ho_adviser_stay stay,
                           const struct ho_rates *rates, const struct ho_advice *advice)
{
    float stranded_mbit = ho_failure_mbit(&panel->prices) - panel->prices.handover_mbit;

    if (!stay.last_slot || stay.reports >= panel->lag_reports)
        return advice->earned_mbps[stay.slot - 1] * rates->step_s;
    return advice->earned_mbps[stay.last_slot - 1] * rates->step_s -
           advice->outage[stay.last_slot - 1] * stranded_mbit / (float)panel->lag_reports;
}

void ho_panel_score(struct ho_panel *panel, struct ho_shadows *shadows,
                    const struct ho_rates *rates, const struct ho_advice *advice, float lost_mbit)
{
    const struct ho_prices *prices = &panel->prices;
    int leader = leader_among(panel, advice->sources), best[HO_SOURCES] = { 0 };

    for (int source = 0; source < HO_SOURCES; source++)
        if (advice->sources >> source & 1)
            best[source] = best_by(source, rates, advice);
    for (int a = 0; a < HO_ADVISERS; a++) {
        int acting = advice->sources >> source_of(a) & 1 ? a : leader;
        struct ho_adviser_stay stay = shadows->of[a].slot ? shadows->of[a] : shadows->real;
        int to = advise(panel, acting, stay, best[source_of(acting)], rates, advice);

        panel->scores_mbit[a] += earnings_mbit(panel, stay, rates, advice);
        if (to != stay.slot - 1)
            panel->scores_mbit[a] -= prices->handover_mbit + lost_mbit +
                                     (is_return(panel, stay, to) ? prices->ping_pong_mbit : 0);
        shadows->of[a] = step(stay, to);
    }
    rank(panel, panel->patience_mbit / 4);
}
