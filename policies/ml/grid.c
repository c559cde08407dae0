#include "policies/ml/grid.h"

#include "policies/ml/scores.h"

enum { POINTS = 2 * 2 * 2 * 2 * 2 * 3, FOLDS = 5 };

/* Table 2 of the paper. */
static struct ho_boosting vary(struct ho_boosting settings, int point)
{
    settings.depth = point & 1 ? 8 : 6;
    settings.least_leaf_weight = point & 2 ? 10 : 0;
    settings.task = point & 4 ? HO_REGRESSION : HO_BINARY;
    settings.row_share = point & 8 ? 0.7 : 0.5;
    settings.least_gain = point & 16 ? 0.002 : 0;
    settings.l2 = point >> 5;
    return settings;
}

struct ho_boosting ho_grid_search(struct ho_boosting base, const struct ho_dataset *rows,
                                  const atomic_int *stop)
{
    double sums[POINTS] = { 0 };
    int best = 0;

    for (int fold = 0; fold < FOLDS; fold++) {
        struct ho_split split = ho_dataset_block(rows, fold, FOLDS);
        bool telling = ho_dataset_count(&split.held_out, 0) && ho_dataset_count(&split.held_out, 1);

        for (int point = 0; telling && point < POINTS && !(stop && *stop); point++) {
            struct ho_boosting settings = vary(base, point);
            struct ho_forest forest = ho_boost(&settings, &split.training);

            sums[point] += ho_forest_auc(&forest, &split.held_out);
            ho_forest_free(rows->scope, &forest);
        }
        ho_split_clear(&split);
    }
    for (int point = 1; point < POINTS; point++)
        best = sums[point] > sums[best] ? point : best;
    return sums[best] > 0 ? vary(base, best) : base;
}
