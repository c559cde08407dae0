#include "policies/ml/grid.h"

#include "policies/ml/scores.h"
#include "test/harness.h"

/* One row in 25 is of class 1, and its feature says so. */
static struct ho_dataset rare_class(struct ho_scope *scope, int count)
{
    struct ho_dataset data = { scope, .width = 1 };

    for (int i = 0; i < count; i++)
        ho_dataset_add(&data, &(float){ i % 25 == 0 }, i % 25 == 0, i);
    return data;
}

TEST_EACH(a_block_holds_out_rows_that_follow_each_other, 5)
{
    struct ho_scope scope = { 0 };
    struct ho_dataset data = rare_class(&scope, 10);
    struct ho_split split = ho_dataset_block(&data, _i, 5);

    ck_assert_int_eq(split.training.rows.count, 8);
    ck_assert_int_eq(split.held_out.rows.at[0].group, 2 * _i);
    ck_assert_int_eq(split.held_out.rows.at[1].group, 2 * _i + 1);
    ho_scope_close(&scope);
}

/* A fold trains on 8 rows of that class, too few for a leaf that must weigh 10. */
TEST(the_grid_finds_leaves_small_enough_for_a_rare_class)
{
    struct ho_scope scope = { 0 };
    struct ho_dataset data = rare_class(&scope, 250);
    struct ho_boosting base = ho_boosting_for(HO_BINARY);

    base.rounds = 2;
    base.least_leaf_weight = 10;

    struct ho_boosting best = ho_grid_search(base, &data, NULL);
    struct ho_forest before = ho_boost(&base, &data), after = ho_boost(&best, &data);

    ck_assert_double_eq(ho_forest_auc(&before, &data), 0.5);
    ck_assert_double_eq(ho_forest_auc(&after, &data), 1);
    ho_scope_close(&scope);
}
