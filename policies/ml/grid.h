/* Chooses the settings of boosted trees for two classes, over Majid, Shah and Marwat's grid. */
#pragma once

#include "policies/ml/boost.h"

#include <stdatomic.h>

/* Of 96 variations on `base`, the first with the best mean AUC over five folds, each a block of
 * rows. It is `base` if no fold has both classes. It ends early once `stop`, if given, is not 0. */
struct ho_boosting ho_grid_search(struct ho_boosting base, const struct ho_dataset *rows,
                                  const atomic_int *stop);
