#include "policies/ml/neural/classifier.h"

#include <assert.h>

/* Of a core with vector instructions. It only decides whether a loop is worth threads. */
enum { PRODUCTS_PER_NS = 50 };

struct ho_classifier ho_classifier(const struct ho_neural *network, int threads)
{
    struct ho_scope *scope = network->scope;
    struct ho_classifier classifier = {
        .width = ho_shape_size(network->whole.in),
        .classes = network->whole.out.channels,
        .threads = { scope, threads },
        .chunk_ns = (int64_t)HO_CHUNK_ROWS * network->whole.in.steps * network->weight_count /
                    PRODUCTS_PER_NS,
        .workers = ho_alloc(scope, threads * sizeof(struct ho_worker)),
    };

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

struct question {
    const struct ho_classifier *classifier;
    const float *in;
    int rows;
    float *probabilities;
};

static void classify_chunk(void *context, int chunk, int thread)
{
    const struct question *q = context;
    struct ho_worker *worker = &q->classifier->workers[thread];
    size_t first = (size_t)chunk * HO_CHUNK_ROWS;
    int count = ho_chunk_rows(q->rows, chunk), classes = q->classifier->classes;

    for (int row = 0; row < count; row++)
        ho_worker_take(worker, row, q->in + (first + row) * q->classifier->width);

    const float *scores = ho_neural_predict(&worker->network, worker->in, count);

    for (int row = 0; row < count; row++)
        ho_softmax(scores + row * classes, classes, q->probabilities + (first + row) * classes);
}

void ho_classify(struct ho_classifier *classifier, const float *in, int rows, float *probabilities)
{
    int chunks = ho_chunks(rows);

    ho_in_parallel(&classifier->threads, chunks, chunks > 1 ? classifier->chunk_ns : 0,
                   classify_chunk, &(struct question){ classifier, in, rows, probabilities });
}
