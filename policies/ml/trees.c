/* Boosted trees for scripts: the `trees` object and its methods. */
#include "core/lua/script.h"
#include "policies/ml/boost.h"
#include "policies/ml/scores.h"

/* clang-format off */
#define PARAMS(X) \
    X(CHOICE, task, binary, "binary|multiclass|regression", "Whether labels are true or false (or 1 and 0), classes from 0, or any numbers") \
    X(INTEGER, classes, 2, 2, HO_MAX_TREE_CLASSES, "How many there are, for `multiclass`") \
    X(INTEGER, rounds, 100, 1, HO_MAX_ROUNDS, "Rounds of boosting") \
    X(INTEGER, depth, 6, 1, HO_MAX_TREE_DEPTH, "Most levels of a tree") \
    X(NUMBER, rate, 0.3, 0.0001, 1, "Learning rate (xgboost's eta)") \
    X(NUMBER, l1, 0, 0, 1e6, "L1 penalty on leaves (alpha)") \
    X(NUMBER, l2, 1, 0, 1e6, "L2 penalty on leaves (lambda)") \
    X(NUMBER, least_gain, 0, 0, 1e6, "Least fall in loss that is worth a split (gamma)") \
    X(NUMBER, least_leaf_weight, 1, 0, 1e6, "Least weight of a leaf (min_child_weight)") \
    X(NUMBER, row_share, 1, 0.01, 1, "Share of the rows that each tree sees, drawn from the run's seed (subsample)") \
    X(NUMBER, feature_share, 1, 0.01, 1, "Likewise, of the features (colsample_bytree)") \
    X(FLAG, exact, false, "Split midway between any two values, not at the edge of one of 256 bins; slow on many rows")
/* clang-format on */

struct learner {
    HO_MEMBERS(PARAMS)
    struct ho_forest forest;
};
HO_PARAMS_OF(struct learner, PARAMS);

extern const struct ho_module ho_trees_module;

static params *fitted(lua_State *lua)
{
    params *p = ho_script_self(lua, &ho_trees_module);

    if (!p->forest.trees)
        ho_refuse(ho_script_sim(lua), NULL, "these trees know nothing yet: call fit first");
    return p;
}

/* For a message. Rows count from 1, and 0 is the one given to `predict`. */
static const char *row_name(lua_State *lua, int row)
{
    return row ? ho_format(&ho_script_sim(lua)->scope, "row %d", row) : "the row";
}

/* Pops a number, true or false: a row's feature, or with 0 its label. */
static float pop_number(lua_State *lua, int row, int feature)
{
    if (!lua_isboolean(lua, -1) && lua_type(lua, -1) != LUA_TNUMBER)
        ho_refuse(ho_script_sim(lua), NULL, "%s of %s must be a number, true or false, not %s",
                  feature ? ho_format(&ho_script_sim(lua)->scope, "feature %d", feature)
                          : "the label",
                  row_name(lua, row), ho_script_quote(lua, -1));

    double number = lua_isboolean(lua, -1) ? lua_toboolean(lua, -1) : lua_tonumber(lua, -1);

    lua_pop(lua, 1);
    return (float)number;
}

/* Of the table on top of the stack. Whatever lies outside its list would be dropped unseen. */
static size_t length_of(lua_State *lua, int row)
{
    size_t length = lua_rawlen(lua, -1);

    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1))
        if (!lua_isinteger(lua, -2) || (size_t)lua_tointeger(lua, -2) - 1 >= length)
            ho_refuse(ho_script_sim(lua), NULL,
                      "%s has the key %s, but must be a plain list, without names or nil (0/0 is a "
                      "missing value)",
                      row_name(lua, row), ho_script_quote(lua, -2));
    return length;
}

/* Of the row on top of the stack. */
static int width_of(lua_State *lua, int row)
{
    size_t width = lua_istable(lua, -1) ? length_of(lua, row) : 0;

    if (width < 1 || width > HO_MAX_TREE_FEATURES)
        ho_refuse(ho_script_sim(lua), NULL, "%s must be a list of 1 to %d features, not %s",
                  row_name(lua, row), HO_MAX_TREE_FEATURES, ho_script_quote(lua, -1));
    return (int)width;
}

static void pop_row(lua_State *lua, int row, int width, float *features)
{
    int found = width_of(lua, row);

    if (found != width)
        ho_refuse(ho_script_sim(lua), NULL, "%s has %d features, but the first one fitted had %d",
                  row_name(lua, row), found, width);
    for (int i = 0; i < width; i++) {
        lua_rawgeti(lua, -1, i + 1);
        features[i] = pop_number(lua, row, i + 1);
    }
    lua_pop(lua, 1);
}

static float pop_label(lua_State *lua, const params *p, int row)
{
    float label = pop_number(lua, row, 0);
    int last = p->task == HO_MULTICLASS ? p->classes - 1 : 1;

    if (!isfinite(label))
        ho_refuse(ho_script_sim(lua), NULL, "label %d is not finite", row);
    if (p->task != HO_REGRESSION && (label < 0 || label > (float)last || label != floorf(label)))
        ho_refuse(ho_script_sim(lua), NULL, "label %d is %g, but the classes are 0 to %d", row,
                  label, last);
    return label;
}

/* From a method's arguments, rows and labels. With a width of 0, the first row sets it. */
static struct ho_dataset read_rows(lua_State *lua, const params *p, int width)
{
    struct ho_dataset data = { &ho_script_sim(lua)->scope, .width = width };
    float features[HO_MAX_TREE_FEATURES];

    luaL_checktype(lua, 2, LUA_TTABLE);
    luaL_checktype(lua, 3, LUA_TTABLE);
    if (lua_rawlen(lua, 2) != lua_rawlen(lua, 3))
        ho_refuse(ho_script_sim(lua), NULL, "there are %zu rows but %zu labels",
                  (size_t)lua_rawlen(lua, 2), (size_t)lua_rawlen(lua, 3));
    for (int row = 1; row <= (lua_Integer)lua_rawlen(lua, 2); row++) {
        lua_rawgeti(lua, 2, row);
        data.width = data.width ? data.width : width_of(lua, row);
        pop_row(lua, row, data.width, features);
        lua_rawgeti(lua, 3, row);
        ho_dataset_add(&data, features, pop_label(lua, p, row), 0);
    }
    return data;
}

static int fit(lua_State *lua)
{
    ho_script_excuse(lua);

    struct ho_sim *sim = ho_script_sim(lua);
    params *p = ho_script_self(lua, &ho_trees_module);
    struct ho_dataset data = read_rows(lua, p, 0);
    struct ho_boosting settings = {
        .task = (enum ho_task)p->task,
        .classes = p->classes,
        .rounds = p->rounds,
        .depth = p->depth,
        .rate = p->rate,
        .l1 = p->l1,
        .l2 = p->l2,
        .least_gain = p->least_gain,
        .least_leaf_weight = p->least_leaf_weight,
        .row_share = p->row_share,
        .feature_share = p->feature_share,
        .seed = sim->seed,
        .exact = p->exact,
    };

    ho_script_impure(lua, "fit");
    if (!data.rows.count)
        ho_refuse(sim, NULL, "there are no rows to fit");

    struct ho_forest forest = ho_boost(&settings, &data);

    ho_forest_free(&sim->scope, &p->forest);
    p->forest = forest;
    ho_dataset_clear(&data);
    return 0;
}

static int predict(lua_State *lua)
{
    const struct ho_forest *forest = &fitted(lua)->forest;
    float features[HO_MAX_TREE_FEATURES], outputs[HO_MAX_TREE_CLASSES];

    lua_settop(lua, 2);
    pop_row(lua, 0, forest->trees->width, features);
    ho_forest_predict(forest, features, outputs);
    luaL_checkstack(lua, forest->trees->outputs, NULL);
    for (int i = 0; i < forest->trees->outputs; i++)
        lua_pushnumber(lua, outputs[i]);
    return forest->trees->outputs;
}

static int auc(lua_State *lua)
{
    const params *p = fitted(lua);

    if (p->task != HO_BINARY)
        ho_refuse(ho_script_sim(lua), NULL, "auc needs trees whose task is \"binary\"");

    struct ho_dataset data = read_rows(lua, p, p->forest.trees->width);

    ho_script_push_value(lua, (struct ho_value){ .number = ho_forest_auc(&p->forest, &data) });
    ho_dataset_clear(&data);
    return 1;
}

static void make(struct ho_sim *sim, void *self)
{
    const params *p = self;

    if (p->classes != 2 && p->task != HO_MULTICLASS)
        ho_refuse(sim, p, "trees.classes needs task = \"multiclass\"");
}

static const luaL_Reg methods[] = { { "fit", fit }, { "predict", predict }, { "auc", auc }, { 0 } };

HO_MODULE(ho_module, trees_module) = {
    HO_NAMED("trees", NULL),
    .doc = "Boosted trees for the script to train and use. Methods: `fit(rows, labels)`, "
           "`predict(row)`, `auc(rows, labels)`.",
    .role = HO_ENTITY,
    .make = make,
    .methods = methods,
};
