/* The search for the top layer, from a poor cell below it. From A2 until A1 the UE has an
 * opportunity every `retry_ms`. An attempt takes one: gaps open for a single result, and B2 either
 * comes or does not. Policies differ only in which opportunities they take. */
#pragma once

#include "policies/classic/inter_rat.h"

/* clang-format off */
#define HO_SEARCH_PARAMS(X) \
    HO_LAYER_PARAMS(X) \
    X(NUMBER, a2_dbm, -105, -300, 100, "A cell below the top layer is poor once it is below this") \
    X(NUMBER, a1_dbm, -100, -300, 100, "And until it is above this") \
    X(NUMBER, b2_dbm, -100, -300, 100, "An attempt succeeds if it finds a cell of the top layer above this") \
    X(NUMBER, leave_dbm, -105, -300, 100, "A cell of the top layer is poor, and the UE falls back, from below this until above `b2_dbm`") \
    X(NUMBER, retry_ms, 1000, 1, HO_MAX_DELAY_MS, "From one opportunity to the next") \
    X(NUMBER, backoff_ms, 0, 0, HO_MAX_DELAY_MS, "Each further failure in a row doubles that wait, up to this")

#define HO_OPPORTUNITY_FIELDS(X, T) \
    X(T, REAL, t_ms, "When the UE sent the report that it rests on") \
    X(T, ID, ue, ue, "The UE") \
    X(T, ID, cell, cell, "Its poor cell") \
    X(T, REAL, x_m, "East, as reported") \
    X(T, REAL, y_m, "North, as reported") \
    X(T, REAL, distance_m, "From the cell, over the ground") \
    X(T, REAL, rsrp_dbm, "The cell's filtered RSRP") \
    X(T, REAL, probability, "The predicted chance of success; NULL without a model") \
    X(T, INTEGER, trusted, "1 if the model had passed its test, so that the prediction counted") \
    X(T, INTEGER, explored, "1 if the attempt was made against the prediction") \
    X(T, REAL, result_ms, "When the gaps gave their result, or would have") \
    X(T, TEXT, outcome, "`success`, `failure`, `skipped`, or `cancelled` by A1, s-Measure, a change of cell or the UE's end")
HO_RECORD(opportunity, HO_OPPORTUNITY_FIELDS);
/* clang-format on */

/* Whether to attempt. It may fill in the prediction. */
typedef bool ho_adviser(void *self, struct ho_opportunity_record *opportunity);

struct ho_search {
    struct ho_host *host;
    enum ho_rat top;
    double usable_dbm; /* what B2 needs, with its hysteresis */
    ho_adviser *advise;
    /* Optional: hears of each attempt that ran to its end. */
    void (*learn)(void *self, const struct ho_opportunity_record *attempt, bool success);
    struct ho_score *score;
    const struct ho_outlet *opportunities;
};

/* The start of such a policy's instance; its own parameters follow. */
#define HO_SEARCH_MEMBERS HO_MEMBERS(HO_SEARCH_PARAMS) struct ho_search search;

/* A UE's memory. */
struct ho_seeker {
    struct ho_searching *policy;
    int ue;
    bool poor;
    bool pending; /* the latest opportunity is an attempt that has no verdict yet */
    bool shut;    /* s-Measure has kept its gaps shut for a time */
    int tries;    /* in a row, without success */
    ho_time waits_from, gaps_end;
    struct ho_timer asker, closer;
    struct ho_opportunity_record latest;
};

/* For the policy's `start`. */
void ho_search_start(void *self, struct ho_host *host, ho_adviser *advise);

/* Whether the UE has a PSCell on the top layer, and so nothing to look for. */
bool ho_search_has_found(const struct ho_search *search, int ue);

/* Uniform, and the same for one opportunity whatever came before it. */
double ho_search_draw(const struct ho_search *search,
                      const struct ho_opportunity_record *opportunity);

/* For its descriptor. */
void ho_search_make(struct ho_sim *sim, void *self);
void ho_search_connect(void *self, struct ho_host *host, int ue, int cell);
int ho_search_decide(void *self, struct ho_host *host, const struct ho_report *report);
void ho_search_finish(void *self, struct ho_host *host);

#define HO_SEARCH_FUNCTIONS                                                                        \
    .ue_size = sizeof(struct ho_seeker), .connect = ho_search_connect, .decide = ho_search_decide, \
    .finish = ho_search_finish
