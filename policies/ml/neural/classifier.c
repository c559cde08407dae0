#include "policies/ml/neural/classifier.h"

#include <assert.h>
#include <omp.h>

struct ho_classifier ho_classifier(const struct ho_neural *network, int threads)
{
    struct ho_scope *scope = network->scope;
    struct ho_classifier classifier = { ho_shape_size(network->whole.in),
                                        network->whole.out.channels, threads,
                                        ho_alloc(scope, threads * sizeof(struct ho_worker)) };

    assert(network->weights && network->whole.out.steps == 1 && threads > 0);
    for (struct ho_worker *w = classifier.workers; w < classifier.workers + threads; w++) {
        w->network = ho_neural(scope, network->whole.in, network->layers, HO_CHUNK_ROWS);
        w->network.weights = network->weights;
        w->in = ho_floats(scope, HO_CHUNK_ROWS, classifier.width);
    }
    return classifier;
}

HO_VECTOR void ho_worker_take(struct ho_worker *worker, int row, const float *features)
{
    int width = ho_shape_size(worker->network.whole.in);
    float *in = worker->in + row * width;

#pragma omp simd
    for (int i = 0; i < width; i++)
        in[i] = isnan(features[i]) ? 0 : features[i];
}

void ho_classify(const struct ho_classifier *classifier, const float *in, int rows,
                 float *probabilities)
{
    int chunks = ho_chunks(rows), classes = classifier->classes;

#pragma omp parallel for num_threads(classifier->threads) schedule(dynamic) if (chunks > 1)
    for (int chunk = 0; chunk < chunks; chunk++) {
        struct ho_worker *worker = &classifier->workers[omp_get_thread_num()];
        size_t first = (size_t)chunk * HO_CHUNK_ROWS;
        int count = ho_chunk_rows(rows, chunk);

        for (int row = 0; row < count; row++)
            ho_worker_take(worker, row, in + (first + row) * classifier->width);

        const float *scores = ho_neural_predict(&worker->network, worker->in, count);

        for (int row = 0; row < count; row++)
            ho_softmax(scores + row * classes, classes, probabilities + (first + row) * classes);
    }
}
