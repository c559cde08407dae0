#include "models/run/run_key.h"
#include "traces/study/tune.h"

#include <stdlib.h>
#include <string.h>

static bool is_whole_parameter(const struct ho_registry *registry, const char *name)
{
    for (const struct ho_module *const *module = registry->modules; *module; module++) {
        struct ho_phrase path = ho_module_path(*module);
        size_t length = strlen(path.text);
        const struct ho_param *param = !strncmp(name, path.text, length) && name[length] == '.'
                                           ? ho_param_find(*module, name + length + 1)
                                           : NULL;

        if (param)
            return param->type == HO_PARAM_INTEGER;
    }
    return false;
}

static bool skip(const char **at, const char *word)
{
    bool found = !strncmp(*at, word, strlen(word));

    *at += found ? strlen(word) : 0;
    return found;
}

static bool read_number(const char **at, double *number)
{
    const char *start = *at;

    *number = strtod(start, (char **)at);
    return *at != start;
}

/* Returns whether the value is LOW:HIGH, which FIRST:LAST:STEP is not. */
static bool parse_range(struct ho_study *study, const char *name, const char *value,
                        struct ho_dimension *range)
{
    const char *at = value, *fault = NULL;
    double step = 0;

    if (!read_number(&at, &range->low) || !skip(&at, ":") || !read_number(&at, &range->high))
        return false;

    const char *further = at;

    if (skip(&further, ":") && read_number(&further, &step))
        return false;
    range->whole = skip(&at, ":int");
    range->logarithmic = skip(&at, ":log");
    range->whole |= skip(&at, ":int") || is_whole_parameter(study->batch.registry, name);
    if (*at)
        fault = "only :int and :log may follow LOW:HIGH";
    else if (!(range->low < range->high && isfinite(range->high - range->low)))
        fault = "LOW must be less than HIGH, and both finite";
    else if (range->logarithmic && range->low <= 0)
        fault = "a range with :log must be above 0";
    else if (range->whole && (range->low != round(range->low) || range->high != round(range->high)))
        fault = "LOW and HIGH must be whole numbers";
    if (fault)
        ho_raise(&study->scope, HO_BAD_INPUT, "%s=%s: %s", name, value, fault);
    return true;
}

static double number_of(const char *value)
{
    return ho_override_value(&(struct ho_override){ .value = value }).number;
}

static const char *text_of(struct ho_scope *scope, double number)
{
    return ho_format(scope, "%.12g", number);
}

static int by_number(const void *left, const void *right)
{
    double a = number_of(*(const char *const *)left), b = number_of(*(const char *const *)right);

    return (a > b) - (a < b);
}

/* Numbers are a step apart in their order, however they are spaced. Other values have no order. */
static struct ho_dimension dimension_of_list(struct ho_axis *axis)
{
    struct ho_dimension dimension = { .high = axis->values.count - 1, .whole = true };

    HO_EACH (value, axis->values)
        dimension.unordered |= isnan(number_of(*value));
    if (!dimension.unordered)
        qsort(axis->values.at, (size_t)axis->values.count, sizeof *axis->values.at, by_number);
    return dimension;
}

void ho_tune_add_range(struct ho_tuning *tuning, const char *argument)
{
    struct ho_study *study = &tuning->study;
    struct ho_scope *scope = &study->scope;
    struct ho_override given = ho_override_parse(scope, argument);
    const char *name = given.name;
    struct ho_tuned_parameter parameter = { .axis = study->axes.count };

    if (!strcmp(name, HO_SEED_NAME))
        ho_raise(scope, HO_BAD_INPUT, "choose the seeds with --seeds and --first-seed");
    parameter.listed = !parse_range(study, name, given.value, &parameter.dimension);
    ho_study_add_axis(study, parameter.listed
                                 ? argument
                                 : ho_format(scope, "%s=%s,%s", name,
                                             text_of(scope, parameter.dimension.low),
                                             text_of(scope, parameter.dimension.high)));

    struct ho_axis *axis = &study->axes.at[parameter.axis];

    if (axis->values.count == 1)
        return;
    if (tuning->parameters.count == HO_MOST_DIMENSIONS)
        ho_raise(scope, HO_BAD_INPUT, "%s: at most %d parameters can be tuned at once", argument,
                 HO_MOST_DIMENSIONS);
    if (parameter.listed)
        parameter.dimension = dimension_of_list(axis);
    HO_PUSH(scope, tuning->parameters, parameter);
}

/* A range of whole numbers may have fewer values than are asked for. */
static double grid_size(const struct ho_tuning *tuning, int steps)
{
    double product = 1;

    HO_EACH (parameter, tuning->parameters) {
        double most = parameter->dimension.whole
                          ? parameter->dimension.high - parameter->dimension.low + 1
                          : steps;

        product *= parameter->listed ? most : fmin(most, steps);
    }
    return product;
}

double ho_tune_spread_grid(struct ho_tuning *tuning, int budget)
{
    struct ho_scope *scope = &tuning->study.scope;
    int steps = 2;

    while (grid_size(tuning, steps + 1) <= budget &&
           grid_size(tuning, steps + 1) > grid_size(tuning, steps))
        steps++;
    HO_EACH (parameter, tuning->parameters) {
        struct ho_axis *axis = &tuning->study.axes.at[parameter->axis];
        double last = NAN;

        if (parameter->listed)
            continue;
        axis->values.count = 0;
        for (int i = 0; i < steps; i++) {
            double value = ho_dimension_value(&parameter->dimension, i / (steps - 1.0));

            if (value != last)
                HO_PUSH(scope, axis->values, text_of(scope, value));
            last = value;
        }
    }
    return grid_size(tuning, steps);
}

void ho_tune_plan_corners(struct ho_tuning *tuning)
{
    enum { MOST_CHECKED = 1000 };
    struct ho_study *study = &tuning->study;
    struct ho_axis whole[HO_MOST_DIMENSIONS];
    bool many = grid_size(tuning, 2) > MOST_CHECKED;

    for (int k = 0; k < tuning->parameters.count; k++) {
        struct ho_axis *axis = &study->axes.at[tuning->parameters.at[k].axis];

        whole[k] = *axis;
        if (!many || tuning->parameters.at[k].dimension.unordered)
            continue;
        *axis = (struct ho_axis){ .name = axis->name };
        HO_PUSH(&study->scope, axis->values, whole[k].values.at[0]);
        HO_PUSH(&study->scope, axis->values, whole[k].values.at[whole[k].values.count - 1]);
    }
    ho_study_plan(study);
    for (int k = 0; k < tuning->parameters.count; k++)
        study->axes.at[tuning->parameters.at[k].axis] = whole[k];
}

struct ho_variant ho_tune_setting_at(struct ho_tuning *tuning, const struct ho_search_point *point)
{
    struct ho_study *study = &tuning->study;
    struct ho_variant variant = {
        .policy = study->policies.values.count ? study->policies.values.at[0] : NULL,
        .overrides = ho_alloc(&study->scope, study->axes.count * sizeof *variant.overrides),
    };

    for (int a = 0, k = 0; a < study->axes.count; a++) {
        const struct ho_axis *axis = &study->axes.at[a];
        const char *value = axis->values.at[0];

        if (k < tuning->parameters.count && tuning->parameters.at[k].axis == a) {
            value = !point                            ? NULL
                    : tuning->parameters.at[k].listed ? axis->values.at[(int)point->at[k]]
                                                      : text_of(&study->scope, point->at[k]);
            k++;
        }
        if (value)
            variant.overrides[variant.override_count++] =
                (struct ho_override){ .name = axis->name, .value = value, .read = true };
    }
    return variant;
}
