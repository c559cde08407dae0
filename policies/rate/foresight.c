/* Makes the handovers that are likely to be worth their price. Its advisers are hysteresis on
 * rates, trees that have learned hindsight's cost-to-go, and a plan over a radio map. */
#include "policies/ml/boost.h"
#include "policies/rate/other_carriers.h"
#include "policies/rate/regret.h"
#include "policies/rate/route.h"
#include "policies/rate/selector.h"

#include <string.h>

/* clang-format off */
#define PARAMS(X) \
    HO_LEARNED_PARAMS(X) \
    X(NUMBER, price_mbit, 20, 0.001, 1e9, "The data that a handover must gain; higher gives fewer") \
    HO_RATING_PARAMS(X) \
    HO_RATE_CARRIERS_PARAM(X) \
    X(INTEGER, episodes, 2, 1, 1000, "Training runs that the trees learn from") \
    X(INTEGER, map_episodes, 20, 0, 1000, "Training runs that the map is made from, if a UE files its route; 0 for no map") \
    X(NUMBER, episode_s, unset, 0, HO_MAX_S, "Length of each; unset, the scenario's") \
    X(INTEGER, rounds, 80, 1, HO_MAX_ROUNDS, "Trees") \
    X(NUMBER, bin_m, 10, 0.1, 1e5, "The side of the map's cubes") \
    X(NUMBER, horizon_s, 60, 0, 3600, "How far ahead a route is planned") \
    X(NUMBER, patience, 3, 0.01, 1e6, "An adviser that was the best gives way after losing about this many prices for each UE")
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
    struct ho_panel panel;
    struct ho_peak_rates peaks;
    double interrupted_s, handovers;

    /* While it trains. */
    struct ho_dataset rows;
    struct ho_regret *regret;
    bool teaching, mapping;
};
HO_PARAMS_OF(struct foresight, PARAMS);

struct traveller {
    struct ho_rates rates;
    struct ho_shadows shadows;
    struct ho_plan *plan;
};

static const double filters_ms[HO_MOST_FILTERS] = { 150, 600, 2400 };
static const float memories_s[HO_PLANS] = { 0, 0.6F, 1.5F };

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

    return p->patience * p->price_mbit * fmax(host->ue_count, FEWEST_UES);
}

static void start(void *self, struct ho_host *host)
{
    params *p = self;

    if (!p->map.sums.scope) /* in training the first run's, which outlasts the episodes */
        p->map = (struct ho_map_of_rates){ { .scope = &host->sim->scope }, p->bin_m };
    p->peaks = ho_peak_rates(host, p->carriers);
    p->planner = ho_planner_open(host, &p->map, p->horizon_s);
    p->regret = p->teaching ? ho_regret_open(host, &p->rows) : NULL;
    ho_panel_start(&p->panel, p->price_mbit, INFINITY, NULL);
}

static int triggers(const void *self, struct ho_trigger out[HO_MAX_TRIGGERS])
{
    out[0] = ho_rates_trigger(((const params *)self)->carriers);
    return 1;
}

static void ask_trees(const params *p, const struct ho_outlook *outlook, ho_lanes values)
{
    for (int s = 0; s < HO_LANES; s++) {
        values[s] = -1;
        if (outlook->contends[s])
            ho_forest_predict(&p->trees, outlook->features[s], &values[s]);
    }
}

static int decide(void *self, struct ho_host *host, const struct ho_report *report)
{
    params *p = self;
    struct traveller *ue = host->memory(host, report->ue);
    const struct ho_rates *rates = &ue->rates;
    struct ho_advice advice = { .sources = HO_FROM_TREES };
    struct ho_outlook outlook = { 0 };

    if (report->event != HO_PERIODIC)
        return HO_STAY;
    ho_rates_update(&ue->rates, host, report, HO_RATING_OF(p), filters_ms, HO_MOST_FILTERS);
    ho_review_gaps(&p->peaks, host, report->ue, &ue->rates);
    memcpy(advice.values[HO_FROM_RATES], rates->mbps, sizeof rates->mbps);
    memcpy(&advice.values[HO_FROM_SMOOTH_RATES], rates->smooth_mbps, sizeof rates->smooth_mbps);
    if (p->regret || p->trees.trees)
        ho_outlook_take(&outlook, host, report, rates);
    if (p->regret)
        ho_regret_watch(p->regret, report->ue, rates, &outlook);
    if (p->mapping && host->route(host, report->ue, NULL, 0))
        ho_map_add(&p->map, report->position_m, rates);
    if (p->trees.trees) {
        ask_trees(p, &outlook, advice.values[advice.sources++]);
        if (ho_plan_update(p->planner, &ue->plan, report->ue, rates, (float)p->price_mbit))
            for (int i = 0; i < HO_PLANS; i++)
                ho_plan_values(p->planner, ue->plan, rates, memories_s[i],
                               advice.values[advice.sources++]);
    }

    float lost_mbit =
        (float)(p->interrupted_s / fmax(p->handovers, 1)) * rates->mbps[rates->clearest];

    return ho_rates_target(rates,
                           ho_panel_decide(&p->panel, &ue->shadows, rates, &advice, lost_mbit));
}

static void outcome(void *self, struct ho_host *host, const struct ho_handover_record *handover)
{
    params *p = self;

    if (handover->interruption_ms >= 0) {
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
    for (int i = 0; i < p->episodes || (i < p->map_episodes && p->map.sums.count); i++) {
        p->teaching = i < p->episodes;
        p->mapping = i < p->map_episodes;
        trainer->episode(trainer, ho_module_of(p), p->episode_s);
        if (p->teaching)
            ho_regret_label(p->regret, (float)p->price_mbit);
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
    ho_q_save(&p->map.sums, trainer->knowledge, "map");
    ho_know_feature(trainer->knowledge, map_feature(p));
}

static void load(void *self, struct ho_host *host, const struct ho_knowledge *knowledge)
{
    params *p = self;
    struct ho_scope *scope = &host->sim->scope;
    const struct ho_part *part = ho_known_part(scope, knowledge, "advisers", "verdict/1");
    const struct verdict *verdict = part->bytes;
    struct ho_feature feature = map_feature(p);

    if (part->size != sizeof *verdict)
        ho_refuse_damaged(scope, knowledge, "advisers", "is of the wrong size");
    p->trees = ho_forest_load(scope, knowledge, "regret", HO_REGRESSION, ho_outlook_names,
                              HO_OUTLOOK_FEATURES);
    ho_known_features(scope, knowledge, "map", &feature, 1);

    /* Among other cells the map means nothing, and the trees must first prove themselves. */
    bool at_home = verdict->network == network_of(host);

    if (at_home)
        ho_q_load(&p->map.sums, knowledge, "map");
    ho_panel_start(&p->panel, p->price_mbit, patience_mbit(p, host),
                   at_home ? verdict->scores_mbit : NULL);
}

HO_MODULE(ho_policy_model, policy_foresight) = {
    { HO_NAMED("policy", "foresight"), .doc = "Learned: the handovers that are likely to gain more "
                                              "data than their price. It follows trees that have "
                                              "learned from `hindsight`, a plan over a radio map, "
                                              "or `rate`'s rule, whichever is doing best." },
    .ue_size = sizeof(struct traveller),
    .start = start,
    .triggers = triggers,
    .decide = decide,
    .outcome = outcome,
    .finish = finish,
    .train = train,
    .load = load,
    .adjustable = "carriers|rescue_db|horizon_s|patience",
};
