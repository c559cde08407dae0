/* Stored trees as a model in xgboost's JSON, with the members that its version 1.7 asks for. */
#include "policies/ml/forest.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

enum { FLOAT_DIGITS = 9 };

static void append(json_t *tree, const char *column, json_t *value)
{
    if (!json_object_get(tree, column))
        json_object_set_new(tree, column, json_array());
    json_array_append_new(json_object_get(tree, column), value);
}

/* xgboost keeps its parameters as text. */
static json_t *count_text(int count)
{
    return json_sprintf("%d", count);
}

/* Of the tree that starts at *root; moves that on to the next. */
static json_t *tree_json(const struct ho_tree_node **root, int id, int width)
{
    json_t *tree =
        json_pack("{si s[] s[] s[] s[] s[i]}", "id", id, "categories", "categories_nodes",
                  "categories_segments", "categories_sizes", "parents", INT32_MAX);
    int count = 1;

    for (int i = 0; i < count; i++) {
        const struct ho_tree_node *node = &(*root)[i];
        bool leaf = node->feature < 0;

        append(tree, "left_children", json_integer(leaf ? -1 : count));
        append(tree, "right_children", json_integer(leaf ? -1 : count + 1));
        append(tree, "split_indices", json_integer(leaf ? 0 : node->feature));
        append(tree, "split_conditions", json_real(node->value));
        append(tree, "split_type", json_integer(0));
        append(tree, "default_left", json_integer(!leaf && !node->missing_goes_right));
        append(tree, "base_weights", json_real(leaf ? node->value : 0));
        append(tree, "loss_changes", json_real(node->gain));
        append(tree, "sum_hessian", json_real(node->cover));
        for (int child = 0; !leaf && child < 2; child++, count++)
            append(tree, "parents", json_integer(i));
    }
    json_object_set_new(tree, "tree_param",
                        json_pack("{so so ss ss}", "num_nodes", count_text(count), "num_feature",
                                  count_text(width), "num_deleted", "0", "size_leaf_vector", "0"));
    *root += count;
    return tree;
}

static json_t *booster_json(const struct ho_trees *trees)
{
    const struct ho_tree_node *root = trees->nodes;
    int count = trees->rounds * trees->outputs;
    json_t *model = json_pack("{s{so ss ss}}", "gbtree_model_param", "num_trees", count_text(count),
                              "num_parallel_tree", "1", "size_leaf_vector", "0");

    for (int i = 0; i < count; i++) {
        append(model, "trees", tree_json(&root, i, trees->width));
        append(model, "tree_info", json_integer(i % trees->outputs));
    }
    return json_pack("{ss so}", "name", "gbtree", "model", model);
}

static json_t *learner_json(const struct ho_trees *trees, json_t *names)
{
    bool several = trees->task == HO_MULTICLASS;
    json_t *objective = json_pack("{ss s{so}}", "name", ho_task_objective(trees->task),
                                  several ? "softmax_multiclass_param" : "reg_loss_param",
                                  several ? "num_class" : "scale_pos_weight",
                                  count_text(several ? trees->outputs : 1));
    json_t *shape =
        json_pack("{so so so ss}", "base_score",
                  json_sprintf("%.*g", FLOAT_DIGITS, trees->task == HO_BINARY ? 0.5 : trees->base),
                  "num_class", count_text(several ? trees->outputs : 0), "num_feature",
                  count_text(trees->width), "num_target", "1");

    return json_pack("{s{} so s[] so so so}", "attributes", "feature_names", names, "feature_types",
                     "learner_model_param", shape, "objective", objective, "gradient_booster",
                     booster_json(trees));
}

const char *ho_forest_export(struct ho_scope *scope, const struct ho_knowledge *knowledge,
                             const char *part)
{
    struct ho_forest forest = ho_forest_read(scope, knowledge, part);
    json_t *names = json_array();

    HO_EACH (feature, knowledge->features)
        if (!strcmp(feature->part, part))
            json_array_append_new(names, json_string(feature->name));

    bool named = (int)json_array_size(names) == forest.trees->width;
    json_t *model =
        json_pack("{s[iii] so}", "version", 1, 7, 0, "learner", learner_json(forest.trees, names));
    char *text = json_dumps(model, JSON_COMPACT | JSON_REAL_PRECISION(FLOAT_DIGITS));

    json_decref(model);
    ho_forest_free(scope, &forest);
    if (!text)
        ho_raise(scope, HO_FAILED, "out of memory");
    ho_defer(scope, free, text);
    if (!named)
        ho_refuse_damaged(scope, knowledge, part, "has a feature whose name is not text");
    return text;
}
