#include "test/policies/ml/examples.h"

enum { ROWS = 200, FOLDS = 5 };

/* A row's feature is its number. One in 20 has the label 1, and a group has ten rows. */
static struct ho_dataset numbered(struct ho_scope *scope)
{
    struct ho_dataset data = { scope, names, .width = 1 };

    for (int i = 0; i < ROWS; i++)
        ho_dataset_add(&data, &(float){ i }, i % 20 == 0, i / 10);
    return data;
}

TEST_EACH(folds_hold_out_each_row_once, HO_BY_GROUP + 1)
{
    struct ho_scope scope = { 0 };
    struct ho_dataset data = numbered(&scope);
    int held[ROWS] = { 0 };

    for (int fold = 0; fold < FOLDS; fold++) {
        struct ho_split split = ho_dataset_fold(&data, _i, 7, fold, FOLDS);
        int side[ROWS] = { 0 };

        ck_assert_int_eq(split.held_out.rows.count, ROWS / FOLDS);
        ck_assert_int_eq(split.training.rows.count, ROWS - ROWS / FOLDS);
        for (int i = 0; i < split.held_out.rows.count; i++) {
            int row = (int)split.held_out.features[i];

            ck_assert_int_eq(split.held_out.rows.at[i].group, row / 10);
            held[row]++;
            side[row] = 1;
        }
        for (int i = 0; i < split.training.rows.count; i++)
            ck_assert(!side[(int)split.training.features[i]]);
        for (int row = 0; _i == HO_BY_GROUP && row < ROWS; row++)
            ck_assert_int_eq(side[row], side[row - row % 10]);
        if (_i == HO_BY_CLASS)
            ck_assert_int_eq(ho_dataset_count(&split.held_out, 1), ROWS / 20 / FOLDS);
        ho_split_clear(&split);
    }
    for (int row = 0; row < ROWS; row++)
        ck_assert_int_eq(held[row], 1);
    ho_dataset_clear(&data);
    ck_assert_ptr_null(scope.blocks);
}

TEST(a_split_has_its_share_and_follows_its_seed)
{
    struct ho_scope scope = { 0 };
    struct ho_dataset data = numbered(&scope), held[3];

    for (int i = 0; i < 3; i++) {
        held[i] = ho_dataset_split(&data, HO_BY_ROW, i / 2, 0.3).held_out;
        ck_assert_int_eq(held[i].rows.count, 60);
    }
    ck_assert_mem_eq(held[0].features, held[1].features, 60 * sizeof(float));
    ck_assert_mem_ne(held[0].features, held[2].features, 60 * sizeof(float));
    ck_assert_int_eq(ho_dataset_split(&data, HO_BY_ROW, 1, 0).held_out.rows.count, 0);
    /* Rounding down leaves a rare class in training. */
    ck_assert_int_eq(ho_dataset_split(&data, HO_BY_CLASS, 1, 0.09).held_out.rows.count, 17);
    ho_scope_close(&scope);
}

TEST(balance_weights_positives_by_negatives_over_positives)
{
    struct ho_scope scope = { 0 };
    struct ho_dataset data = numbered(&scope);

    ho_dataset_balance(&data, 3);
    HO_EACH (row, data.rows)
        ck_assert_float_eq(row->weight, row->label ? 19 : 1);
    ho_scope_close(&scope);
}
