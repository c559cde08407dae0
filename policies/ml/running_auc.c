/* Bins widen only when they must, since fixed ones would make ties of all the predictions of a
 * model that learns slowly. */
#include "policies/ml/running_auc.h"

#include <math.h>
#include <string.h>

/* The log-odds of floats between 0 and 1 lie within this, and at least 2^-24 apart. */
enum { MOST_LOG_ODDS = 128, KEY_BITS = 26 };

static int64_t key_of(const struct ho_ranking *ranking, double probability)
{
    double log_odds = log(probability / (1 - probability));
    double within = fmin(fmax(log_odds, -MOST_LOG_ODDS), MOST_LOG_ODDS);

    return (int64_t)ldexp(within + MOST_LOG_ODDS, KEY_BITS - ranking->halvings);
}

/* Of the first bin whose key is not less. */
static int place_of(const struct ho_ranking *ranking, int64_t key)
{
    int low = 0, high = ranking->bins.count;

    while (low < high) {
        int middle = (low + high) / 2;

        if (ranking->bins.at[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void widen(struct ho_ranking *ranking)
{
    struct ho_ranking_bin *bins = ranking->bins.at;
    int kept = 0;

    for (int i = 0; i < ranking->bins.count; i++) {
        bins[i].key /= 2;
        if (kept && bins[kept - 1].key == bins[i].key) {
            bins[kept - 1].successes += bins[i].successes;
            bins[kept - 1].failures += bins[i].failures;
        } else
            bins[kept++] = bins[i];
    }
    ranking->bins.count = kept;
    ranking->halvings++;
}

void ho_ranking_add(struct ho_scope *scope, struct ho_ranking *ranking, double probability,
                    bool success)
{
    struct ho_ranking_bin fresh = { .key = key_of(ranking, probability) };
    int place = place_of(ranking, fresh.key), later = ranking->bins.count - place;

    if (!later || ranking->bins.at[place].key != fresh.key) {
        HO_PUSH(scope, ranking->bins, fresh);
        memmove(ranking->bins.at + place + 1, ranking->bins.at + place, later * sizeof fresh);
        ranking->bins.at[place] = fresh;
    }
    ranking->bins.at[place].successes += success;
    ranking->bins.at[place].failures += !success;
    while (ranking->bins.count > HO_RANKING_BINS)
        widen(ranking);
}

double ho_ranking_auc(const struct ho_ranking *ranking)
{
    double successes = 0, failures = 0, ordered_pairs = 0;

    HO_EACH (bin, ranking->bins) {
        ordered_pairs += (double)bin->successes * (failures + (double)bin->failures / 2);
        successes += (double)bin->successes;
        failures += (double)bin->failures;
    }
    return ordered_pairs / (successes * failures);
}
