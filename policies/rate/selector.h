/* Chooses among advisers by how they would have done. Each keeps a make-believe serving cell for
 * some UEs, earns that cell's reported rate, and pays for its moves and its outages. The leader
 * decides for real. So trees and maps are followed only while they beat plain hysteresis, in this
 * very run. */
#pragma once

#include "policies/rate/prices.h"

/* An adviser is one source of values for the slots, and a margin. */
enum { HO_PLANS = 3, HO_GUESSES = 3 };
enum {
    HO_FROM_RATES,
    HO_FROM_SMOOTH_RATES,
    HO_FROM_TREES = HO_FROM_SMOOTH_RATES + HO_MOST_FILTERS,
    HO_FROM_PLAN,
    HO_FROM_STREAMS = HO_FROM_PLAN + HO_PLANS,
    HO_SOURCES = HO_FROM_STREAMS + HO_GUESSES
};
enum {
    HO_LEADS = 8,
    HO_REGRETS = 5,
    HO_ADVISERS = HO_FROM_TREES * HO_LEADS + HO_REGRETS + HO_PLANS + HO_GUESSES
};

/* In Mbit/s from rates, in prices from trees, and in Mbit from plans and streams. */
struct ho_advice {
    unsigned sources; /* a bit for each that has anything to say */
    ho_lanes values[HO_SOURCES];
    ho_lanes earned_mbps; /* the rate, less the price of the time without data */
    ho_lanes outage;      /* its chance */
};

struct ho_panel {
    struct ho_prices prices;
    int ping_pong_reports, lag_reports;
    double patience_mbit; /* no adviser falls further behind the best, so that it can come back */
    double scores_mbit[HO_ADVISERS];
    int ranked[HO_SOURCES]; /* the leader, among the advisers of the sources up to that one */
    int64_t decisions[HO_SOURCES];
};

/* Where a UE is, or would be under an adviser. Slots count from 1, so all zeros is a new UE. */
struct ho_adviser_stay {
    signed char slot, last_slot;
    short reports; /* since it came */
};

struct ho_shadows {
    struct ho_adviser_stay real, of[HO_ADVISERS];
};

/* Starts from `scores_mbit`, or with NULL from a middling rule on rates. */
void ho_panel_start(struct ho_panel *panel, const struct ho_host *host,
                    const struct ho_prices *prices, double patience_mbit,
                    const double *scores_mbit);

/* The source of the best adviser among those sources, which must include all the rates. */
int ho_panel_source(const struct ho_panel *panel, unsigned sources);

/* Returns the slot that the best of the advice's advisers chooses. */
int ho_panel_decide(struct ho_panel *panel, struct ho_shadows *shadows,
                    const struct ho_rates *rates, const struct ho_advice *advice);

/* After that, scores every adviser on this UE's last step. A move costs its prices and `lost_mbit`.
 */
void ho_panel_score(struct ho_panel *panel, struct ho_shadows *shadows,
                    const struct ho_rates *rates, const struct ho_advice *advice, float lost_mbit);
