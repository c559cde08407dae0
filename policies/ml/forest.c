#include "policies/ml/forest.h"

#include "core/base/vector.h"

#include <string.h>

#define FORM "trees/1"

/* Each step down a tree waits for memory, so this many trees are walked side by side. */
enum { ABREAST = 8 };

/* Each feature has two slots. Where it is missing, the first sends a walk left and the second
 * right. Slot 0 always sends it left, which at a leaf is nowhere: so a walk needs no branch. */
enum { LEAF_SLOT, FIRST_SLOT };

struct ho_fork {
    float value;
    uint16_t slot;
    uint16_t to_left; /* just enough for the deepest tree; the right child follows the left */
};

/* One output's trees from consecutive rounds. Fork 0, a leaf worth nothing, fills the last. */
struct ho_grove {
    int roots[ABREAST];
    int depth;
};

static int groves_an_output(const struct ho_trees *trees)
{
    return (trees->rounds + ABREAST - 1) / ABREAST;
}

static size_t size_of(const struct ho_trees *trees)
{
    return sizeof *trees + (size_t)trees->node_count * sizeof *trees->nodes;
}

static bool has_sound_shape(const struct ho_trees *trees)
{
    bool several = trees->outputs > 1 && trees->outputs <= HO_MAX_TREE_CLASSES;

    return trees->task >= HO_BINARY && trees->task <= HO_REGRESSION &&
           (trees->task == HO_MULTICLASS ? several : trees->outputs == 1) && trees->width > 0 &&
           trees->width <= HO_MAX_TREE_FEATURES && trees->rounds > 0 &&
           trees->rounds <= trees->node_count / trees->outputs &&
           (trees->task == HO_REGRESSION ? isfinite(trees->base) : trees->base == 0);
}

static bool is_sound(const struct ho_tree_node *node, int width)
{
    return isfinite(node->value) && isfinite(node->gain) && isfinite(node->cover) &&
           node->feature >= -1 && node->feature < width && !(node->missing_goes_right & ~1);
}

/* Flattens the tree that starts at node *at, and moves on to the next. */
static const char *plant(struct ho_forest *forest, struct ho_grove *grove, int place, int *at)
{
    const struct ho_trees *trees = forest->trees;
    int end = *at + 1, level_end = end, depth = 0;

    grove->roots[place] = 1 + *at;
    for (; *at < end; ++*at) {
        if (end > trees->node_count)
            return "has a tree that is cut short";
        if (*at == level_end) {
            level_end = end;
            depth++;
        }

        const struct ho_tree_node *node = &trees->nodes[*at];
        struct ho_fork *fork = &forest->forks[1 + *at];

        if (!is_sound(node, trees->width))
            return "has a node that is neither a split nor a leaf";
        fork->value = node->value;
        if (node->feature < 0)
            continue;
        if (depth == HO_MAX_TREE_DEPTH)
            return "has a tree that is too deep";
        fork->slot = FIRST_SLOT + 2 * node->feature + node->missing_goes_right;
        fork->to_left = end - *at;
        end += 2;
    }
    grove->depth = depth > grove->depth ? depth : grove->depth;
    return NULL;
}

const char *ho_forest_make(struct ho_scope *scope, struct ho_forest *forest, struct ho_trees *trees)
{
    *forest = (struct ho_forest){ .trees = trees };
    if (!has_sound_shape(trees))
        return "has a shape that no trees have";

    int groves = groves_an_output(trees), at = 0;

    forest->forks = ho_alloc(scope, (1 + (size_t)trees->node_count) * sizeof *forest->forks);
    forest->groves = ho_alloc(scope, (size_t)groves * trees->outputs * sizeof *forest->groves);
    for (int round = 0; round < trees->rounds; round++)
        for (int output = 0; output < trees->outputs; output++) {
            const char *fault = plant(forest, &forest->groves[output * groves + round / ABREAST],
                                      round % ABREAST, &at);

            if (fault)
                return fault;
        }
    return at < trees->node_count ? "has nodes that are in no tree" : NULL;
}

void ho_forest_free(struct ho_scope *scope, struct ho_forest *forest)
{
    ho_free(scope, forest->trees);
    ho_free(scope, forest->forks);
    ho_free(scope, forest->groves);
    *forest = (struct ho_forest){ 0 };
}

/* In single precision and in the order of the rounds, as xgboost adds them. */
static float add_leaves(const struct ho_forest *forest, int output, const float *slots)
{
    int count = groves_an_output(forest->trees);
    const struct ho_grove *first = &forest->groves[output * count];
    float sum = forest->trees->base;

    for (const struct ho_grove *grove = first; grove < first + count; grove++) {
        const struct ho_fork *at[ABREAST];

#pragma GCC unroll ABREAST
        for (int i = 0; i < ABREAST; i++)
            at[i] = &forest->forks[grove->roots[i]];
        for (int level = grove->depth; level > 0; level--)
#pragma GCC unroll ABREAST
            for (int i = 0; i < ABREAST; i++)
                at[i] += (size_t)at[i]->to_left + (slots[at[i]->slot] >= at[i]->value);
#pragma GCC unroll ABREAST
        for (int i = 0; i < ABREAST; i++)
            sum += at[i]->value;
    }
    return sum;
}

static void softmax(float *values, int count)
{
    float most = values[0];
    double sum = 0;

    for (int i = 1; i < count; i++)
        most = ho_maxf(values[i], most);
    for (int i = 0; i < count; i++)
        sum += values[i] = expf(values[i] - most);
    for (int i = 0; i < count; i++)
        values[i] /= (float)sum;
}

void ho_forest_predict(const struct ho_forest *forest, const float *features, float *outputs)
{
    const struct ho_trees *trees = forest->trees;
    float slots[FIRST_SLOT + 2 * HO_MAX_TREE_FEATURES];

    slots[LEAF_SLOT] = -INFINITY;
    for (int i = 0; i < trees->width; i++) {
        bool known = isfinite(features[i]);

        slots[FIRST_SLOT + 2 * i] = known ? features[i] : -INFINITY;
        slots[FIRST_SLOT + 2 * i + 1] = known ? features[i] : INFINITY;
    }
    for (int output = 0; output < trees->outputs; output++)
        outputs[output] = add_leaves(forest, output, slots);
    if (trees->task == HO_BINARY)
        *outputs = 1 / (1 + expf(-*outputs));
    else if (trees->task == HO_MULTICLASS)
        softmax(outputs, trees->outputs);
}

float *ho_forest_predict_all(const struct ho_forest *forest, const struct ho_dataset *data)
{
    size_t each = (size_t)forest->trees->outputs;
    float *outputs = ho_alloc(data->scope, data->rows.count * each * sizeof *outputs);

    for (int row = 0; row < data->rows.count; row++)
        ho_forest_predict(forest, ho_dataset_row(data, row), outputs + row * each);
    return outputs;
}

/* The feature's share of the gain of all splits. */
static double importance(const struct ho_forest *forest, int feature)
{
    const struct ho_trees *trees = forest->trees;
    double own = 0, all = 0;

    for (const struct ho_tree_node *n = trees->nodes; n < trees->nodes + trees->node_count; n++) {
        own += n->feature == feature ? n->gain : 0;
        all += n->feature >= 0 ? n->gain : 0;
    }
    return all > 0 ? own / all : 0;
}

void ho_forest_save(const struct ho_forest *forest, struct ho_knowledge *knowledge,
                    const char *part, const char *const *names)
{
    ho_know_part(knowledge, part, FORM, forest->trees, size_of(forest->trees));
    for (int i = 0; i < forest->trees->width; i++)
        ho_know_feature(knowledge,
                        (struct ho_feature){ part, names[i], 0, 1, importance(forest, i) });
}

struct ho_forest ho_forest_read(struct ho_scope *scope, const struct ho_knowledge *knowledge,
                                const char *part)
{
    const struct ho_part *stored = ho_known_part(scope, knowledge, part, FORM);
    struct ho_trees *trees = memcpy(ho_alloc(scope, stored->size), stored->bytes, stored->size);
    struct ho_forest forest;
    int width = 0;

    if (stored->size < sizeof *trees || trees->node_count < 0 || stored->size != size_of(trees))
        ho_refuse_damaged(scope, knowledge, part, "has the wrong length");

    const char *fault = ho_forest_make(scope, &forest, trees);

    HO_EACH (feature, knowledge->features)
        width += !strcmp(feature->part, part);
    if (fault || width != trees->width)
        ho_refuse_damaged(scope, knowledge, part, fault ? fault : "does not match its features");
    return forest;
}

struct ho_forest ho_forest_load(struct ho_scope *scope, const struct ho_knowledge *knowledge,
                                const char *part, enum ho_task task, const char *const *names,
                                int width)
{
    struct ho_feature *features = ho_alloc(scope, width * sizeof *features);

    for (int i = 0; i < width; i++)
        features[i] = (struct ho_feature){ part, names[i], 0, 1, NAN };
    ho_known_features(scope, knowledge, part, features, width);
    ho_free(scope, features);

    struct ho_forest forest = ho_forest_read(scope, knowledge, part);

    if (forest.trees->task != (int)task)
        ho_refuse_damaged(scope, knowledge, part, "predicts another kind of thing");
    return forest;
}
