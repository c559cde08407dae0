/* Trees of PRQF's size, asked about one row at a time: by xgboost's quickest call for that, and
 * from their flattened copy. Prints the CPU microseconds that each takes for a row. */
#include "core/base/random.h"
#include "policies/ml/boost.h"
#include "tools/bench/cpu.h"

#include <stdio.h>
#include <string.h>
#include <xgboost/c_api.h>

enum { WIDTH = 13, ROWS = 10000, TRIES = 5 };

static struct ho_knowledge knowledge;
static struct ho_dataset data = { &knowledge.scope, .width = WIDTH };
static struct ho_forest forest;
static BoosterHandle booster;

static void check(int code)
{
    if (code)
        ho_raise(&knowledge.scope, HO_FAILED, "%s", XGBGetLastError());
}

static void train(void)
{
    static const char *names[WIDTH];
    struct ho_rng rng = ho_rng(1, "bench", 0, 0);
    struct ho_boosting settings = ho_boosting_for(HO_BINARY);

    for (int row = 0; row < ROWS; row++) {
        float x[WIDTH];

        for (int i = 0; i < WIDTH; i++)
            x[i] = ho_normal(&rng);
        ho_dataset_add(&data, x, x[0] * x[1] + x[2] > ho_normal(&rng), 0);
    }
    for (int i = 0; i < WIDTH; i++)
        names[i] = ho_format(data.scope, "f%d", i);
    settings.rounds = 500;
    settings.depth = 5;
    settings.rate = 0.1;
    forest = ho_boost(&settings, &data);
    ho_forest_save(&forest, &knowledge, "trees", names);

    const char *json = ho_forest_export(data.scope, &knowledge, "trees");

    check(XGBoosterCreate(NULL, 0, &booster));
    check(XGBoosterLoadModelFromBuffer(booster, json, strlen(json)));
    check(XGBoosterSetParam(booster, "nthread", "1"));
}

/* It reads the row from one place, so that describing the row is not timed. */
static float ask_xgboost(const float *features)
{
    static float row[WIDTH];
    static char array[128];
    const bst_ulong *shape = NULL;
    const float *result = NULL;
    bst_ulong dimensions = 0;

    if (!*array)
        snprintf(array, sizeof array,
                 "{\"data\":[%zu,true],\"shape\":[1,%d],\"typestr\":\"<f4\",\"version\":3}",
                 (size_t)row, WIDTH);
    memcpy(row, features, sizeof row);
    check(XGBoosterPredictFromDense(booster, array,
                                    "{\"type\":0,\"training\":false,\"iteration_begin\":0,"
                                    "\"iteration_end\":0,\"strict_shape\":false,\"cache_id\":0,"
                                    "\"missing\":NaN}",
                                    NULL, &shape, &dimensions, &result));
    return *result;
}

static float ask_forest(const float *features)
{
    float probability = 0;

    ho_forest_predict(&forest, features, &probability);
    return probability;
}

static void race(void *unused)
{
    float (*const askers[])(const float *) = { ask_xgboost, ask_forest };
    double least_s[] = { INFINITY, INFINITY }, sums[] = { 0, 0 };

    train();
    for (int turn = 0; turn < 2 * TRIES; turn++) {
        double start_s = cpu_seconds();

        for (int row = 0; row < ROWS; row++)
            sums[turn % 2] += askers[turn % 2](ho_dataset_row(&data, row));
        least_s[turn % 2] = fmin(least_s[turn % 2], cpu_seconds() - start_s);
    }
    if (fabs(sums[0] - sums[1]) > 1e-6 * TRIES * ROWS)
        ho_raise(data.scope, HO_FAILED, "the two do not agree");
    printf("%.2f %.2f\n", least_s[0] * 1e6 / ROWS, least_s[1] * 1e6 / ROWS);
}

int main(void)
{
    if (!ho_try(&knowledge.scope, race, NULL))
        fprintf(stderr, "%s\n", knowledge.scope.error.message);
    return knowledge.scope.error.status;
}
