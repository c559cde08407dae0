#include "policies/ml/cart.h"

#include "test/policies/ml/examples.h"

static struct ho_dataset along_a_line(struct ho_scope *scope, const char *labels)
{
    struct ho_dataset data = { scope, names, .width = 1 };

    for (int i = 0; labels[i]; i++)
        ho_dataset_add(&data, &(float){ i }, labels[i] - '0', 0);
    return data;
}

/* Rows lie at 0, 1, 2 and so on. The first split of 0001011 leaves a weighted impurity of 1.5 at
 * 2.5, and 1.6 at 4.5, which is the next best. */
static const struct {
    const char *labels;
    int depth, least_leaf;
    float at, shares[CLASSES];
} lines[] = {
    { "0001011", 1, 1, 2.49F, { 1, 0, 0 } },   { "0001011", 1, 1, 2.5F, { 0.25F, 0.75F, 0 } },
    { "0001011", 2, 1, 4, { 0.5F, 0.5F, 0 } }, { "0001011", 3, 1, 4, { 1, 0, 0 } },
    { "0001011", 3, 2, 4, { 0.5F, 0.5F, 0 } }, { "0001011", 3, 4, 0, { 4 / 7.0F, 3 / 7.0F, 0 } },
    { "001122", 2, 1, 3, { 0, 1, 0 } },        { "2", 8, 20, NAN, { 0, 0, 1 } },
};

TEST_EACH(leaves_hold_the_shares_worked_out_on_paper, HO_COUNT(lines))
{
    struct ho_scope scope = { 0 };
    struct ho_dataset data = along_a_line(&scope, lines[_i].labels);
    struct ho_forest tree = ho_cart(
        &(struct ho_cart_settings){ CLASSES, lines[_i].depth, lines[_i].least_leaf }, &data);
    float said[CLASSES];

    ho_forest_predict(&tree, &lines[_i].at, said);
    for (int c = 0; c < CLASSES; c++)
        ck_assert_float_eq_tol(said[c], lines[_i].shares[c], 1e-6);
    ho_forest_free(&scope, &tree);
    ho_dataset_clear(&data);
    ck_assert_ptr_null(scope.blocks);
}

enum { DEPTH = 4, LEAST_LEAF = 5 };

static struct ho_split divide(const struct ho_dataset *data, struct ho_tree_node at)
{
    struct ho_dataset empty = { data->scope, names, .width = WIDTH }, sides[] = { empty, empty };

    for (int row = 0; row < data->rows.count; row++) {
        const float *x = ho_dataset_row(data, row);
        struct ho_dataset *side =
            &sides[isnan(x[at.feature]) ? at.missing_goes_right : x[at.feature] >= at.value];
        int copy = ho_dataset_add(side, x, 0, 0);

        side->rows.at[copy] = data->rows.at[row];
    }
    return (struct ho_split){ sides[0], sides[1] };
}

/* Gini's, times the weight. */
static double impurity(const struct ho_dataset *data, double shares[CLASSES])
{
    double weight = 0, sum = 0;

    memset(shares, 0, CLASSES * sizeof *shares);
    HO_EACH (row, data->rows)
        weight += row->weight;
    HO_EACH (row, data->rows)
        shares[(int)row->label] += row->weight / weight;
    for (int c = 0; c < CLASSES; c++)
        sum += weight * shares[c] * (1 - shares[c]);
    return sum;
}

static double impurity_after(const struct ho_dataset *data, struct ho_tree_node at)
{
    struct ho_split sides = divide(data, at);
    double shares[CLASSES],
        sum = sides.training.rows.count < LEAST_LEAF || sides.held_out.rows.count < LEAST_LEAF
                  ? INFINITY
                  : impurity(&sides.training, shares) + impurity(&sides.held_out, shares);

    ho_split_clear(&sides);
    return sum;
}

static double least_impurity(const struct ho_dataset *data)
{
    double shares[CLASSES], least = impurity(data, shares);

    for (int i = 0; i < 2 * WIDTH * data->rows.count; i++)
        least =
            fmin(least, impurity_after(data, (struct ho_tree_node){ data->features[i / 2],
                                                                    .feature = i / 2 % WIDTH,
                                                                    .missing_goes_right = i % 2 }));
    return least;
}

/* With weights, missing values and ties. */
TEST_EACH(no_other_split_is_better_at_any_node, 4)
{
    struct ho_knowledge k = { .source = "m" };
    struct ho_dataset at[2 << DEPTH] = { examples(&k.scope, HO_MULTICLASS, _i, 120) };
    int depths[2 << DEPTH] = { 0 }, count = 1;

    ho_dataset_balance(at, CLASSES);

    struct ho_forest tree = ho_cart(&(struct ho_cart_settings){ CLASSES, DEPTH, LEAST_LEAF }, at);

    ho_forest_save(&tree, &k, "t", names);
    tree = ho_cart_load(&k.scope, &k, "t", CLASSES, names, WIDTH);
    for (int i = 0; i < count; i++) {
        struct ho_tree_node node = tree.trees->nodes[i];
        double shares[CLASSES], before = impurity(&at[i], shares);

        if (depths[i] < DEPTH)
            ck_assert_double_eq_tol(node.feature < 0 ? before : impurity_after(&at[i], node),
                                    least_impurity(&at[i]), 1e-9);
        if (node.feature < 0) {
            const float *said = ho_forest_predict_all(&tree, &at[i]);

            for (int j = 0; j < at[i].rows.count * CLASSES; j++)
                ck_assert_double_eq_tol(said[j], shares[j % CLASSES], 1e-6);
            continue;
        }

        struct ho_split sides = divide(&at[i], node);

        ck_assert_int_lt(depths[i], DEPTH);
        depths[count] = depths[count + 1] = depths[i] + 1;
        at[count++] = sides.training;
        at[count++] = sides.held_out;
    }
    ck_assert_int_gt(count, 7);
    ho_scope_close(&k.scope);
}

TEST(neighbouring_floats_are_told_apart)
{
    struct ho_scope scope = { 0 };
    struct ho_dataset data = along_a_line(&scope, "01");

    data.features[0] = 1;
    data.features[1] = nextafterf(1, 2);

    struct ho_forest tree = ho_cart(&(struct ho_cart_settings){ 2, 1, 1 }, &data);
    const float *said = ho_forest_predict_all(&tree, &data);

    ck_assert(said[0] == 1 && said[3] == 1);
    ho_scope_close(&scope);
}
