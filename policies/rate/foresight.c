/* Makes the handovers that are likely to be worth their price. Its advisers are hysteresis on
 * rates, trees that have learned hindsight's cost-to-go, a plan along a filed route, and the
 * streams of UEs that passed before. */
#include "policies/ml/boost.h"
#include "policies/rate/other_carriers.h"
#include "policies/rate/regret.h"
#include "policies/rate/route.h"
#include "policies/rate/selector.h"
#include "policies/rate/streams.h"

#include <string.h>

/* clang-format off */
#define PARAMS(X) \
    HO_LEARNED_PARAMS(X) \
    X(NUMBER, price_mbit, 20, 0.001, 1e9, "The data that a handover must gain; higher gives fewer") \
    X(NUMBER, no_data_mbit_per_s, 500, 0, 1e9, "The price of time in which a link is too bad to carry data, or has failed") \
    X(NUMBER, ping_pong_mbit, 40, 0, 1e9, "What a handover must gain on top of `price_mbit`, if it is a ping-pong") \
    HO_RATING_PARAMS(X) \
    HO_RATE_CARRIERS_PARAM(X) \
    X(INTEGER, episodes, 2, 1, 1000, "Training runs that the trees learn from") \
    X(INTEGER, map_episodes, 20, 0, 1000, "Training runs that the maps are made from, if the place is fixed or a UE files its route; 0 for none") \
    X(NUMBER, episode_s, unset, 0, HO_MAX_S, "Length of each; unset, the scenario's") \
    X(INTEGER, rounds, 80, 1, HO_MAX_ROUNDS, "Trees") \
    X(NUMBER, bin_m, 10, 0.1, 1e5, "The side of the cubes of the map for filed routes; the streams' are half as large") \
    X(NUMBER, horizon_s, 60, 0, 3600, "How far ahead a route is planned") \
    X(NUMBER, patience, 3, 0.01, 1e6, "An adviser that was the best gives way after losing about this many prices, and fifths of a second of data, for each UE that it is scored on")
/* clang-format on */

/* What training found of the advisers, and in which network. */
struct verdict {
    uint64_t network;
    double scores_mbit[HO_ADVISERS];
};

struct foresight {
    HO_MEMBERS(PARAMS)
    struct ho_forest trees;
    struct ho_map_of_rates map;
    struct ho_planner *planner;
    struct ho_streams streams;
    struct ho_prices prices;
    struct ho_panel panel;
    struct ho_peak_rates peaks;
    double interrupted_s, handovers;
    int stride; /* the advisers are scored on one UE in this many */

    /* While it trains. */
    struct ho_dataset rows;
    struct ho_regret *regret;
    bool teaching, mapping;
    int first_map_seed;
    bool place_varies; /* so there are no streams to learn */
};
HO_PARAMS_OF(struct foresight, PARAMS);

struct traveller {
    struct ho_rates rates;
    struct ho_shadows shadows;
    struct ho_plan *plan;
    struct ho_trail trail;
};

static const double filters_ms[HO_MOST_FILTERS] = { 150, 600, 2400 };

/* How long a cell's departure from a map is taken to last. */
static const float memories_s[HO_PLANS] = { 0, 0.6F, 1.5F };
static const float surprises_s[HO_GUESSES] = { 0.075F, 0.15F, 0.3F };

enum {
    RATES = (1 << HO_FROM_TREES) - 1,
    TREES = (1 << HO_FROM_TREES),
    PLANS = ((1 << HO_PLANS) - 1) << HO_FROM_PLAN,
    STREAMS = ((1 << HO_GUESSES) - 1) << HO_FROM_STREAMS,
};

static uint64_t network_of(struct ho_host *host)
{
    uint64_t hash = HO_HASH_START;

    for (int id = 1; id <= host->cell_count; id++) {
        struct ho_cell_facts cell = host->cell(host, id);
        const double facts[] = { cell.position_m.x, cell.position_m.y, cell.position_m.z,
                                 cell.freq_mhz, cell.bandwidth_mhz };

        /* Rounded, so that it is the same on any processor. */
        for (int i = 0; i < HO_COUNT(facts); i++)
            hash = ho_hash(hash, &(int64_t){ isnan(facts[i]) ? 0 : llround(facts[i]) },
                           sizeof(int64_t));
    }
    return hash;
}

static double patience_mbit(const params *p, const struct ho_host *host)
{
    enum { FEWEST_UES = 4 }; /* or chance alone would change the leader */
    int scored = host->ue_count / p->stride;

    return p->patience * (p->price_mbit + (isinf(host->qout_db) ? 0 : p->no_data_mbit_per_s / 5)) *
           fmax(scored, FEWEST_UES);
}

/* In training, the maps are those of the first run's scope, which outlasts the episodes. */
static void start(void *self, struct ho_host *host)
{
    enum { ENOUGH_UES = 10, MOST_STRIDE = 8 };
    params *p = self;
    struct ho_scope *scope = &host->sim->scope;

    if (!p->map.sums.scope) {
        p->map = (struct ho_map_of_rates){ { .scope = scope }, p->bin_m };
        p->streams = (struct ho_streams){ .index.scope = scope, .bin_m = p->bin_m / 2 };
    }
    if (p->mapping && !p->streams.stretches.count)
        p->first_map_seed = host->sim->map_seed;
    p->place_varies |= p->mapping && host->sim->map_seed != p->first_map_seed;
    p->prices =
        (struct ho_prices){ (float)p->price_mbit, (float)p->ping_pong_mbit,
                            (float)p->no_data_mbit_per_s, (float)fmax(host->qout_db, -1000) };
    p->stride = (int)fmin(fmax(floor((double)host->ue_count / ENOUGH_UES), 1), MOST_STRIDE);
    p->peaks = ho_peak_rates(host, p->carriers);
    p->planner = ho_planner_open(host, &p->map, p->horizon_s);
    p->regret = p->teaching ? ho_regret_open(host, &p->rows) : NULL;
    ho_panel_start(&p->panel, host, &p->prices,
                   p->mapping && !p->teaching ? patience_mbit(p, host) : INFINITY, NULL);
}

static int triggers(const void *self, struct ho_trigger out[HO_MAX_TRIGGERS])
{
    out[0] = ho_rates_trigger(((const params *)self)->carriers);
    return 1;
}

/* Each of these returns whether it has anything to say. */

static bool ask_trees(const params *p, struct ho_host *host, const struct ho_report *report,
                      const struct traveller *ue, struct ho_advice *advice)
{
    float *values = advice->values[HO_FROM_TREES];
    struct ho_outlook outlook;

    if (!p->trees.trees)
        return false;
    ho_outlook_take(&outlook, host, report, &ue->rates);
    for (int s = 0; s < HO_LANES; s++) {
        values[s] = -1;
        if (outlook.contends[s])
            ho_forest_predict(&p->trees, outlook.features[s], &values[s]);
    }
    return true;
}

static bool ask_plan(const params *p, const struct ho_report *report, struct traveller *ue,
                     struct ho_advice *advice)
{
    if (!p->trees.trees ||
        !ho_plan_update(p->planner, &ue->plan, report->ue, &ue->rates, (float)p->price_mbit))
        return false;
    for (int i = 0; i < HO_PLANS; i++)
        ho_plan_values(p->planner, ue->plan, &ue->rates, memories_s[i],
                       advice->values[HO_FROM_PLAN + i]);
    return true;
}

static bool ask_streams(const params *p, const struct ho_report *report, const struct traveller *ue,
                        struct ho_advice *advice)
{
    ho_lanes worth_mbit, surprise_mbps;

    if (p->teaching || p->place_varies || !p->streams.stretches.count ||
        !ho_streams_read(&p->streams, report, &ue->rates, advice->earned_mbps, &p->prices,
                         worth_mbit, surprise_mbps))
        return false;
    for (int i = 0; i < HO_GUESSES; i++) {
        HO_EACH_LANE (s)
            advice->values[HO_FROM_STREAMS + i][s] =
                worth_mbit[s] + surprises_s[i] * surprise_mbps[s];
    }
    return true;
}

static void ask(const params *p, struct ho_host *host, const struct ho_report *report,
                struct traveller *ue, unsigned sources, struct ho_advice *advice)
{
    if (sources & TREES && ask_trees(p, host, report, ue, advice))
        advice->sources |= TREES;
    if (sources & PLANS && ask_plan(p, report, ue, advice))
        advice->sources |= PLANS;
    if (sources & STREAMS && ask_streams(p, report, ue, advice))
        advice->sources |= STREAMS;
}

/* Only the leader is asked, or if it has nothing to say, the next. */
static void ask_leader(const params *p, struct ho_host *host, const struct ho_report *report,
                       struct traveller *ue, struct ho_advice *advice)
{
    for (unsigned left = ~0U, source;
         !(advice->sources & (source = 1U << ho_panel_source(&p->panel, left))); left &= ~source)
        ask(p, host, report, ue, source, advice);
}

HO_VECTOR static void take_rates(const params *p, const struct ho_rates *rates,
                                 struct ho_advice *advice)
{
    const struct ho_prices prices = p->prices;

    advice->sources = RATES;
    memcpy(advice->values[HO_FROM_RATES], rates->mbps, sizeof rates->mbps);
    memcpy(&advice->values[HO_FROM_SMOOTH_RATES], rates->smooth_mbps, sizeof rates->smooth_mbps);
    HO_EACH_LANE (s) {
        advice->outage[s] = ho_outage_chance(&prices, rates->likely_db[s]);
        advice->earned_mbps[s] = rates->mbps[s] - prices.no_data_mbit_per_s * advice->outage[s];
    }
}

static void learn(params *p, struct ho_host *host, const struct ho_report *report,
                  struct traveller *ue, const struct ho_rates *before)
{
    if (p->regret) {
        struct ho_outlook outlook;

        ho_outlook_take(&outlook, host, report, &ue->rates);
        ho_regret_watch(p->regret, report->ue, &ue->rates, &outlook);
    }
    if (p->mapping && host->route(host, report->ue, NULL, 0))
        ho_map_add(&p->map, report->position_m, &ue->rates);
    if (p->mapping && !p->place_varies)
        ho_streams_learn(&p->streams, &ue->trail, report, before, &ue->rates, &p->prices,
                         host->period);
}

/* Scripts give UEs their roles in turn, so every nth would be no fair sample. Steps of the golden
 * ratio have no period. */
static bool is_among_scored(const params *p, int ue)
{
    return (uint32_t)ue * 2654435769U <= UINT32_MAX / (uint32_t)p->stride;
}

static int decide(void *self, struct ho_host *host, const struct ho_report *report)
{
    params *p = self;
    struct traveller *ue = host->memory(host, report->ue);
    const struct ho_rates *rates = &ue->rates;
    bool is_scored = is_among_scored(p, report->ue);
    struct ho_advice advice;
    struct ho_rates before;

    if (report->event != HO_PERIODIC)
        return HO_STAY;
    if (p->mapping)
        before = *rates;
    ho_rates_update(&ue->rates, host, report, HO_RATING_OF(p), filters_ms, HO_MOST_FILTERS);
    ho_review_gaps(&p->peaks, host, report->ue, &ue->rates);
    take_rates(p, rates, &advice);
    if (is_scored)
        ask(p, host, report, ue, ~0U, &advice);
    else
        ask_leader(p, host, report, ue, &advice);

    int slot = ho_panel_decide(&p->panel, &ue->shadows, rates, &advice);

    if (is_scored)
        ho_panel_score(&p->panel, &ue->shadows, rates, &advice,
                       (float)(p->interrupted_s / fmax(p->handovers, 1)) *
                           rates->mbps[rates->clearest]);
    if (p->teaching || p->mapping)
        learn(p, host, report, ue, &before);
    return ho_rates_target(rates, slot);
}

static void outcome(void *self, struct ho_host *host, const struct ho_handover_record *handover)
{
    params *p = self;

    if (handover->complete_ms >= 0) {
        p->interrupted_s += handover->interruption_ms / 1000;
        p->handovers++;
    }
}

static void finish(void *self, struct ho_host *host)
{
    const int64_t *decisions = ((params *)self)->panel.decisions;
    double all = 0, planned = 0;

    for (int source = 0; source < HO_SOURCES; source++) {
        all += (double)decisions[source];
        planned += source >= HO_FROM_PLAN ? (double)decisions[source] : 0;
    }
    ho_metric_or_null(host->sim, 0, "share_by_trees", (double)decisions[HO_FROM_TREES] / all);
    ho_metric_or_null(host->sim, 0, "share_by_map", planned / all);
}

static struct ho_feature map_feature(const params *p)
{
    return (struct ho_feature){ "map", "place_m", 0, p->bin_m, NAN };
}

static void gather(params *p, struct ho_trainer *trainer)
{
    p->rows = (struct ho_dataset){ &trainer->host->sim->scope, ho_outlook_names,
                                   .width = HO_OUTLOOK_FEATURES };
    for (int i = 0;
         i < p->episodes || (i < p->map_episodes && (p->map.sums.count || !p->place_varies)); i++) {
        p->teaching = i < p->episodes;
        p->mapping = i < p->map_episodes;
        trainer->episode(trainer, ho_module_of(p), p->episode_s);
        if (p->teaching)
            ho_regret_label(p->regret, (float)p->price_mbit);
        if (p->place_varies)
            p->streams.stretches.count = 0;
        ho_streams_solve(&p->streams, &p->prices);
    }
    p->teaching = p->mapping = false;
    if (!p->rows.rows.count)
        ho_refuse(trainer->host->sim, p,
                  "policy.foresight has nothing to learn from: no UE reported");
}

/* A last run, which neither trees nor map have seen, ranks the advisers. */
static void train(void *self, struct ho_trainer *trainer)
{
    params *p = self;
    struct ho_boosting boosting = ho_boosting_for(HO_REGRESSION);
    struct verdict verdict = { .network = network_of(trainer->host) };

    gather(p, trainer);

    struct ho_split split = ho_dataset_split(&p->rows, HO_BY_ROW, p->training_seed, 0.05);

    ho_dataset_clear(&p->rows);
    boosting.rounds = p->rounds;
    boosting.rate = 0.15;
    boosting.least_leaf_weight = 100;
    boosting.stop = trainer->host->sim->stop;
    p->trees = ho_boost_part(&boosting, &split, trainer->knowledge, "regret");
    ho_split_clear(&split);
    trainer->episode(trainer, ho_module_of(p), p->episode_s);
    memcpy(verdict.scores_mbit, p->panel.scores_mbit, sizeof verdict.scores_mbit);
    ho_know_part(trainer->knowledge, "advisers", "verdict/1", &verdict, sizeof verdict);
    ho_streams_save(&p->streams, trainer->knowledge);
    ho_q_save(&p->map.sums, trainer->knowledge, "map");
    ho_know_feature(trainer->knowledge, map_feature(p));
}

static void load(void *self, struct ho_host *host, const struct ho_knowledge *knowledge)
{
    params *p = self;
    struct ho_scope *scope = &host->sim->scope;
    const struct ho_part *part = ho_known_part(scope, knowledge, "advisers", "verdict/1");
    struct verdict verdict = { 0 };
    struct ho_feature feature = map_feature(p);

    /* A model without streams may have no scores for them. */
    if (part->size != sizeof verdict && part->size != sizeof verdict - HO_GUESSES * sizeof(double))
        ho_refuse_damaged(scope, knowledge, "advisers", "is of the wrong size");
    for (int a = HO_ADVISERS - HO_GUESSES; a < HO_ADVISERS; a++)
        verdict.scores_mbit[a] = -patience_mbit(p, host);
    memcpy(&verdict, part->bytes, part->size);
    p->trees = ho_forest_load(scope, knowledge, "regret", HO_REGRESSION, ho_outlook_names,
                              HO_OUTLOOK_FEATURES);
    ho_known_features(scope, knowledge, "map", &feature, 1);

    /* Among other cells the maps mean nothing, and the trees must first prove themselves. */
    bool at_home = verdict.network == network_of(host);

    if (at_home) {
        ho_q_load(&p->map.sums, knowledge, "map");
        ho_streams_load(&p->streams, knowledge);
        ho_streams_solve(&p->streams, &p->prices); /* its prices may have been changed */
    } else
        ho_note(host->sim,
                "policy.foresight's model was trained among other cells, so its maps are not used");
    ho_panel_start(&p->panel, host, &p->prices, patience_mbit(p, host),
                   at_home ? verdict.scores_mbit : NULL);
}

HO_MODULE(ho_policy_model, policy_foresight) = {
    { HO_NAMED("policy", "foresight"),
      .doc =
          "Learned: the handovers that are likely to gain more "
          "data than their price. It follows trees that have "
          "learned from `hindsight`, a plan along a filed route, what UEs met that passed before, "
          "or `rate`'s rule, whichever is doing best." },
    .ue_size = sizeof(struct traveller),
    .start = start,
    .triggers = triggers,
    .decide = decide,
    .outcome = outcome,
    .finish = finish,
    .train = train,
    .load = load,
    .adjustable = "no_data_mbit_per_s|ping_pong_mbit|carriers|rescue_db|horizon_s|patience",
};
