/* The tree grows a level at a time. Each feature is sorted once, and one pass over it finds its
 * best split for every node of the level (as in Mehta, Agrawal and Rissanen's SLIQ). */
#include "policies/ml/cart.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Stands for a share of 0, which has no logarithm. */
#define LEAST_SHARE 1e-12

/* As a share of a node's weight: a gain must beat another by more than rounding could. */
#define LEAST_GAIN 1e-12

struct entry {
    float value;
    int row;
};

struct tally {
    int rows;
    double *weights; /* by class */
};

struct node {
    struct tally all;
    double weight, purity;
    struct ho_tree_node split;
    double gain;
    int left_child;

    /* During a pass: the rows that lack the feature, those passed, and the last one's value. */
    struct tally missing, below;
    float last;
};

struct grower {
    const struct ho_cart_settings *settings;
    const struct ho_dataset *data;
    struct entry *sorted; /* feature after feature, missing values first */
    int *node_of;         /* by row */
    HO_LIST(struct node) nodes;
    int level; /* its first node; rows at earlier ones have reached their leaves */
};

static int compare_entries(const void *first, const void *second)
{
    const struct entry *a = first, *b = second;

    return a->value < b->value ? -1 : a->value > b->value ? 1 : a->row - b->row;
}

static struct entry *sort_features(const struct ho_dataset *data)
{
    size_t count = (size_t)data->rows.count;
    struct entry *sorted = ho_alloc(data->scope, count * data->width * sizeof *sorted);

    for (int feature = 0; feature < data->width; feature++) {
        struct entry *column = sorted + feature * count;

        for (int row = 0; row < data->rows.count; row++) {
            float value = ho_dataset_row(data, row)[feature];

            column[row] = (struct entry){ isnan(value) ? -INFINITY : value, row };
        }
        qsort(column, count, sizeof *column, compare_entries);
    }
    return sorted;
}

static void add_node(struct grower *g)
{
    size_t classes = (size_t)g->settings->classes;
    double *weights = ho_alloc(g->data->scope, 3 * classes * sizeof *weights);

    HO_PUSH(g->data->scope, g->nodes,
            (struct node){ .all.weights = weights,
                           .missing.weights = weights + classes,
                           .below.weights = weights + 2 * classes,
                           .split.feature = -1 });
}

static void count_row(struct tally *tally, const struct ho_example *row)
{
    tally->rows++;
    tally->weights[(int)row->label] += row->weight;
}

static void clear(struct tally *tally, int classes)
{
    tally->rows = 0;
    memset(tally->weights, 0, classes * sizeof *tally->weights);
}

/* Weight times Gini impurity is weight less purity, the sum of squares over the weight. */
static void try_split(const struct grower *g, struct node *node, int feature, float next,
                      bool missing_goes_right)
{
    int rows = node->below.rows + (missing_goes_right ? 0 : node->missing.rows);
    double weight = 0, left_squares = 0, right_squares = 0;

    if (rows < g->settings->least_leaf || node->all.rows - rows < g->settings->least_leaf)
        return;
    for (int c = 0; c < g->settings->classes; c++) {
        double left = node->below.weights[c] + (missing_goes_right ? 0 : node->missing.weights[c]),
               right = node->all.weights[c] - left;

        weight += left;
        left_squares += left * left;
        right_squares += right * right;
    }

    double gain = left_squares / weight + right_squares / (node->weight - weight) - node->purity;

    if (gain > node->gain + LEAST_GAIN * node->weight) {
        float midway = node->last / 2 + next / 2;

        node->gain = gain;
        node->split = (struct ho_tree_node){ .value = midway > node->last ? midway : next,
                                             .feature = feature,
                                             .missing_goes_right = missing_goes_right };
    }
}

static void try_feature(const struct grower *g, int feature)
{
    const struct entry *column = g->sorted + (size_t)feature * g->data->rows.count;

    for (int i = g->level; i < g->nodes.count; i++) {
        clear(&g->nodes.at[i].missing, g->settings->classes);
        clear(&g->nodes.at[i].below, g->settings->classes);
        g->nodes.at[i].last = -INFINITY;
    }
    for (const struct entry *entry = column; entry < column + g->data->rows.count; entry++) {
        if (g->node_of[entry->row] < g->level)
            continue;

        struct node *node = &g->nodes.at[g->node_of[entry->row]];

        if (entry->value > node->last) {
            try_split(g, node, feature, entry->value, false);
            if (node->missing.rows)
                try_split(g, node, feature, entry->value, true);
        }
        node->last = entry->value;
        count_row(isinf(entry->value) ? &node->missing : &node->below,
                  &g->data->rows.at[entry->row]);
    }
}

/* Sends each row of the last level to its child, and counts it there. At first all go to node 0. */
static void descend(struct grower *g, int next_level)
{
    for (int row = 0; row < g->data->rows.count; row++) {
        const struct node *node = &g->nodes.at[g->node_of[row]];

        if (node->split.feature >= 0) {
            float value = ho_dataset_row(g->data, row)[node->split.feature];

            g->node_of[row] = node->left_child + (isnan(value) ? node->split.missing_goes_right
                                                               : value >= node->split.value);
        }
        if (g->node_of[row] >= next_level)
            count_row(&g->nodes.at[g->node_of[row]].all, &g->data->rows.at[row]);
    }
    g->level = next_level;
    for (struct node *node = g->nodes.at + g->level; node < g->nodes.at + g->nodes.count; node++) {
        for (int c = 0; c < g->settings->classes; c++) {
            node->weight += node->all.weights[c];
            node->purity += node->all.weights[c] * node->all.weights[c];
        }
        node->purity /= node->weight;
    }
}

static void grow_level(struct grower *g)
{
    int end = g->nodes.count;

    for (int feature = 0; feature < g->data->width; feature++)
        try_feature(g, feature);
    for (int i = g->level; i < end; i++)
        if (g->nodes.at[i].split.feature >= 0) {
            g->nodes.at[i].left_child = g->nodes.count;
            add_node(g);
            add_node(g);
        }
    descend(g, end);
}

/* One copy of the tree for each class, whose leaves hold the logarithm of its share. The forest's
 * softmax turns those back into shares. */
static struct ho_trees *flatten(const struct grower *g)
{
    int classes = g->settings->classes, count = classes * g->nodes.count;
    struct ho_trees *trees = ho_alloc(g->data->scope, sizeof *trees + count * sizeof *trees->nodes);
    struct ho_tree_node *flat = trees->nodes;

    *trees = (struct ho_trees){ HO_MULTICLASS, g->data->width, classes, 1, count, 0 };
    for (int c = 0; c < classes; c++)
        HO_EACH (node, g->nodes) {
            *flat = node->split;
            flat->gain = (float)node->gain;
            flat->cover = (float)node->weight;
            if (flat->feature < 0)
                flat->value = (float)log(fmax(node->all.weights[c] / node->weight, LEAST_SHARE));
            flat++;
        }
    return trees;
}

struct ho_forest ho_cart(const struct ho_cart_settings *settings, const struct ho_dataset *data)
{
    struct ho_scope *scope = data->scope;
    struct ho_forest forest;

    if (!data->rows.count)
        ho_raise(scope, HO_BAD_INPUT, "there are no rows to grow a tree from");

    struct grower g = { settings, data, sort_features(data),
                        .node_of = ho_alloc(scope, data->rows.count * sizeof *g.node_of) };

    add_node(&g);
    descend(&g, 0);
    for (int depth = 0; depth < settings->depth && g.level < g.nodes.count; depth++)
        grow_level(&g);

    const char *fault = ho_forest_make(scope, &forest, flatten(&g));

    if (fault)
        ho_raise(scope, HO_FAILED, "the grown tree %s", fault);
    HO_EACH (node, g.nodes)
        ho_free(scope, node->all.weights);
    ho_free(scope, g.nodes.at);
    ho_free(scope, g.node_of);
    ho_free(scope, g.sorted);
    return forest;
}

struct ho_forest ho_cart_load(struct ho_scope *scope, const struct ho_knowledge *knowledge,
                              const char *part, int classes, const char *const *names, int width)
{
    struct ho_forest tree = ho_forest_load(scope, knowledge, part, HO_MULTICLASS, names, width);

    if (tree.trees->outputs != classes)
        ho_refuse_damaged(scope, knowledge, part, "has other classes");
    return tree;
}
