/* The probabilities of classes, for any number of rows, from a network that ends in one step with a
 * score for each class. Threads share the rows in fixed chunks, which stay in a core's cache, so no
 * bit of the result depends on how many threads there are. */
#pragma once

#include "core/base/parallel.h"
#include "policies/ml/neural/network.h"

enum { HO_CHUNK_ROWS = 8 };

struct ho_classifier {
    int width, classes;
    struct ho_threads threads;
    int64_t chunk_ns; /* roughly what a chunk takes */
    struct ho_worker {
        struct ho_neural network;
        float *in; /* a chunk */
    } * workers;
};

/* The network must have its weights, which this reads where they lie. Its `most_rows` may be 1. */
struct ho_classifier ho_classifier(const struct ho_neural *network, int threads);

/* `in` is rows x steps x channels, and `probabilities` rows x classes. It allocates nothing. */
void ho_classify(struct ho_classifier *classifier, const float *in, int rows, float *probabilities);

/* Copies features to a row of the worker's chunk. A missing one (NaN) is read as 0, which is the
 * mean of one that is standardised. */
void ho_worker_take(struct ho_worker *worker, int row, const float *features);

static inline int ho_chunks(int rows)
{
    return (rows + HO_CHUNK_ROWS - 1) / HO_CHUNK_ROWS;
}

static inline int ho_chunk_rows(int rows, int chunk)
{
    int left = rows - chunk * HO_CHUNK_ROWS;

    return left < HO_CHUNK_ROWS ? left : HO_CHUNK_ROWS;
}
