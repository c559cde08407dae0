#include "policies/papers/dense/neural.h"

#include "core/base/vector.h"
#include "policies/ml/neural/fit.h"

#include <float.h>

#define PART "network"
#define IGNORED_SCALE 1e30

/* In standard deviations, so that a value unlike any in training cannot swamp the others. */
enum { FARTHEST = 10 };

struct ho_neural ho_neural_network(struct ho_scope *scope, const struct ho_layer *layers)
{
    return ho_neural(scope, (struct ho_shape){ HO_WINDOW_STEPS, HO_WINDOW_FEATURES }, layers, 1);
}

static struct ho_neural build(const struct ho_neural_policy *p, struct ho_host *host)
{
    return ((const struct ho_neural_model *)ho_module_of(p))->build(p, &host->sim->scope);
}

/* Over all steps. The weights of a feature that never varied are never trained, so its scale is
 * one at which any value reads as 0. */
static void fit_scales(struct ho_feature *features, const struct ho_dataset *data)
{
    const float *end = ho_dataset_row(data, data->rows.count);
    struct {
        double count, mean, squares;
    } sums[HO_WINDOW_FEATURES] = { 0 };

    for (const float *step = data->features; step < end; step += HO_WINDOW_FEATURES)
        for (int f = 0; f < HO_WINDOW_FEATURES; f++) {
            double away = step[f] - sums[f].mean;

            if (isnan(away))
                continue;
            sums[f].mean += away / ++sums[f].count;
            sums[f].squares += away * (step[f] - sums[f].mean);
        }
    for (int f = 0; f < HO_WINDOW_FEATURES; f++) {
        double deviation = sqrt(sums[f].squares / sums[f].count);

        features[f] = (struct ho_feature){ PART, ho_window_names[f], sums[f].mean,
                                           deviation > FLT_MIN ? deviation : IGNORED_SCALE, NAN };
    }
}

/* A missing value becomes the mean. */
HO_VECTOR static void standardise(const struct ho_feature *features, const float *in, int records,
                                  float *out)
{
    float offsets[HO_WINDOW_FEATURES], gains[HO_WINDOW_FEATURES];

    for (int f = 0; f < HO_WINDOW_FEATURES; f++) {
        offsets[f] = (float)features[f].offset;
        gains[f] = features[f].scale < IGNORED_SCALE ? (float)(1 / features[f].scale) : 0;
    }
    for (int step = 0; step < records * HO_WINDOW_STEPS; step++) {
#pragma omp simd
        for (int f = 0; f < HO_WINDOW_FEATURES; f++) {
            float value = (in[f] - offsets[f]) * gains[f];

            out[f] = isnan(value) ? 0 : ho_minf(ho_maxf(value, -FARTHEST), FARTHEST);
        }
        in += HO_WINDOW_FEATURES;
        out += HO_WINDOW_FEATURES;
    }
}

static struct ho_dataset standardised(const struct ho_neural_policy *p,
                                      const struct ho_dataset *data)
{
    struct ho_dataset copy = *data;

    copy.features = ho_alloc(data->scope, data->rows.count * sizeof(float[HO_WINDOW_WIDTH]));
    standardise(p->features, data->features, data->rows.count, copy.features);
    return copy;
}

static void adopt(struct ho_neural_policy *p, const struct ho_neural *network,
                  const struct ho_host *host)
{
    p->classifier = ho_classifier(network, host->threads);
    p->scaled = ho_floats(network->scope, HO_SUPERVISED_BATCH, HO_WINDOW_WIDTH);
}

static void fit(void *self, struct ho_host *host, const struct ho_split *split,
                struct ho_knowledge *knowledge)
{
    struct ho_neural_policy *p = self;
    struct ho_neural network = build(p, host);
    struct ho_fitting fitting = ho_usual_fitting();

    fitting.epochs = p->epochs;
    fitting.batch = p->batch;
    fitting.patience = p->patience;
    fitting.adam = p->optimiser;
    fitting.rate = p->learning_rate;
    fitting.seed = p->training_seed;
    fitting.threads = host->threads;
    fitting.stop = host->sim->stop;
    fit_scales(p->features, &split->training);

    struct ho_split scaled = { standardised(p, &split->training),
                               standardised(p, &split->held_out) };

    ho_neural_fit(&network, &fitting, &scaled, knowledge, PART);
    ho_free(scaled.training.scope, scaled.training.features);
    ho_free(scaled.held_out.scope, scaled.held_out.features);
    adopt(p, &network, host);
    if (!knowledge)
        return;
    ho_neural_save(&network, knowledge, PART);
    for (int f = 0; f < HO_WINDOW_FEATURES; f++)
        ho_know_feature(knowledge, p->features[f]);
}

static void load(void *self, struct ho_host *host, const struct ho_knowledge *knowledge)
{
    struct ho_neural_policy *p = self;
    struct ho_neural network = build(p, host);

    for (int f = 0; f < HO_WINDOW_FEATURES; f++)
        p->features[f] = (struct ho_feature){ PART, ho_window_names[f], .scale = NAN };
    ho_known_features(network.scope, knowledge, PART, p->features, HO_WINDOW_FEATURES);
    ho_neural_load(&network, knowledge, PART);
    adopt(p, &network, host);
}

static void predict(void *self, const float *rows, int count, float *probabilities)
{
    struct ho_neural_policy *p = self;

    standardise(p->features, rows, count, p->scaled);
    ho_classify(&p->classifier, p->scaled, count, probabilities);
}

const struct ho_supervised_learner ho_neural_learner = { false, fit, load, predict };
