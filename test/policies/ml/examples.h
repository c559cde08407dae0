/* Rows for the tests of trees. */
#pragma once

#include "core/base/random.h"
#include "policies/ml/boost.h"
#include "test/harness.h"

enum { WIDTH = 4, CLASSES = 3 };

static const char *const names[WIDTH] = { "a", "b", "whole", "noise" };

/* The label follows a * b + whole. A tenth of the values are missing, and "whole" has few values,
 * so that rows fall on thresholds. */
static inline struct ho_dataset examples(struct ho_scope *scope, enum ho_task task, int seed,
                                         int count)
{
    struct ho_dataset data = { scope, names, .width = WIDTH };
    struct ho_rng rng = ho_rng(seed, "examples", 0, 0);

    for (int row = 0; row < count; row++) {
        float x[WIDTH];

        for (int i = 0; i < WIDTH; i++)
            x[i] = ho_normal(&rng);
        x[2] = roundf(x[2]);

        float y = x[0] * x[1] + x[2], labels[] = { y > 0, (y > -0.5F) + (y > 0.5F), 100 + y };

        for (int i = 0; i < WIDTH; i++)
            x[i] = ho_uniform(&rng) < 0.1 ? NAN : x[i];
        ho_dataset_add(&data, x, labels[task], row % 10);
    }
    return data;
}

static inline struct ho_boosting boosting(enum ho_task task, int rounds)
{
    struct ho_boosting settings = ho_boosting_for(task);

    settings.classes = CLASSES;
    settings.rounds = rounds;
    return settings;
}

/* The last value of that name. */
static inline double figure(const struct ho_knowledge *knowledge, const char *name)
{
    for (int i = knowledge->figures.count - 1; i >= 0; i--)
        if (!strcmp(knowledge->figures.at[i].name, name))
            return knowledge->figures.at[i].value;
    ck_abort_msg("no figure is called %s", name);
    return NAN;
}
