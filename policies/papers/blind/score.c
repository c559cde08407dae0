#include "policies/papers/blind/score.h"

#include "models/policy/truth.h"
#include "models/rrc/topics.h"
#include "policies/ml/running_auc.h"

struct ho_score {
    const struct ho_search *search;
    struct ho_truth *truth;
    int64_t attempts, failures, skipped, missed, trusted;
    double stranded_ms;
    struct ho_ranking attempted, offered;

    struct standing {
        bool searching, stranded;
        double sampled_ms;
    } ues[];
};

static bool counts(const struct ho_score *score, double t_ms)
{
    return ho_ms(t_ms) >= score->truth->warmup;
}

static bool usable(const struct ho_score *score, int ue, double t_ms)
{
    return ho_truth_best_dbm(score->truth, ue, ho_ms(t_ms), score->search->top) >
           score->search->usable_dbm;
}

/* What is found at one tick holds until the next. */
static void hear_sample(void *context, const void *record)
{
    struct ho_score *score = context;
    const struct ho_sample_record *sample = record;
    struct standing *ue = &score->ues[sample->ue - 1];

    if (ue->stranded)
        score->stranded_ms += sample->t_ms - ue->sampled_ms;
    ue->sampled_ms = sample->t_ms;
    ue->stranded = ue->searching && sample->cell && counts(score, sample->t_ms) &&
                   !ho_search_has_found(score->search, sample->ue) &&
                   usable(score, sample->ue, sample->t_ms);
}

struct ho_score *ho_score_open(const struct ho_search *search)
{
    struct ho_host *host = search->host;
    struct ho_scope *scope = &host->sim->scope;
    struct ho_score *score = ho_alloc(scope, sizeof *score + host->ue_count * sizeof *score->ues);

    score->search = search;
    score->truth = ho_truth_open(host);
    ho_subscribe(&host->sim->bus, &ho_sample_topic, hear_sample, score);
    return score;
}

void ho_score_searching(struct ho_score *score, int ue, bool searching)
{
    score->ues[ue - 1].searching = searching;
}

static void keep(const struct ho_score *score, struct ho_ranking *ranking,
                 const struct ho_opportunity_record *opportunity, bool success)
{
    if (!isnan(opportunity->probability))
        ho_ranking_add(&score->search->host->sim->scope, ranking, opportunity->probability,
                       success);
}

void ho_score_attempt(struct ho_score *score, const struct ho_opportunity_record *attempt,
                      bool success)
{
    if (!counts(score, attempt->t_ms))
        return;
    score->attempts++;
    score->failures += !success;
    score->trusted += attempt->trusted;
    keep(score, &score->attempted, attempt, success);
    keep(score, &score->offered, attempt, success);
}

void ho_score_skip(struct ho_score *score, const struct ho_opportunity_record *opportunity)
{
    if (!counts(score, opportunity->t_ms))
        return;

    bool missed = usable(score, opportunity->ue, opportunity->result_ms);

    score->skipped++;
    score->missed += missed;
    score->trusted += opportunity->trusted;
    keep(score, &score->offered, opportunity, missed);
}

void ho_score_publish(const struct ho_score *score)
{
    struct ho_sim *sim = score->search->host->sim;
    double attempts = (double)score->attempts, failures = (double)score->failures;
    double opportunities = attempts + (double)score->skipped;

    ho_metric(sim, 0, "opportunities", opportunities);
    ho_metric(sim, 0, "gap_attempts", attempts);
    ho_metric(sim, 0, "gap_failures", failures);
    ho_metric_or_null(sim, 0, "gap_success_rate", 1 - failures / attempts);
    ho_metric(sim, 0, "missed_opportunities", (double)score->missed);
    ho_metric(sim, 0, "stranded_s", score->stranded_ms / 1000);
    ho_metric_or_null(sim, 0, "trusted_share", (double)score->trusted / opportunities);
    ho_metric_or_null(sim, 0, "attempt_auc", ho_ranking_auc(&score->attempted));
    ho_metric_or_null(sim, 0, "opportunity_auc", ho_ranking_auc(&score->offered));
}
