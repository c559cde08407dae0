/* The AUC of any number of predictions, in bounded memory. It is exact up to HO_RANKING_BINS
 * distinct predictions. Beyond that, those with nearly the same log-odds share a bin and count as
 * ties. */
#pragma once

#include "core/base/scope.h"

#include <stdbool.h>
#include <stdint.h>

enum { HO_RANKING_BINS = 8192 };

struct ho_ranking_bin {
    int64_t key, successes, failures;
};

/* All zeros is an empty one. */
struct ho_ranking {
    HO_LIST(struct ho_ranking_bin) bins; /* in order of key */
    int halvings;                        /* of the keys' resolution */
};

void ho_ranking_add(struct ho_scope *scope, struct ho_ranking *ranking, double probability,
                    bool success);

/* NaN unless both outcomes occurred. */
double ho_ranking_auc(const struct ho_ranking *ranking);
