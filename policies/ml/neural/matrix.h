/* The arithmetic that layers share, on OpenBLAS. */
#pragma once

#include "core/base/random.h"
#include "core/numeric/blas.h"

/* It does not own its values. Each of its rows starts `stride` floats after the last, unless it is
 * `turned`, when each of its columns does. */
struct ho_matrix {
    const float *at;
    int rows, columns, stride;
    bool turned;
};

static inline struct ho_matrix ho_matrix(const float *at, int rows, int columns)
{
    return (struct ho_matrix){ at, rows, columns, columns, false };
}

static inline struct ho_matrix ho_transposed(struct ho_matrix m)
{
    return (struct ho_matrix){ m.at, m.columns, m.rows, m.stride, !m.turned };
}

/* out = a b + keep out, where the rows of `out` are `stride` apart. It uses one thread. */
void ho_multiply(const struct ho_blas *blas, struct ho_matrix a, struct ho_matrix b, float keep,
                 float *out, int stride);

/* For biases, and their gradients. */
void ho_repeat_row(const float *row, int rows, int columns, float *out);
void ho_sum_rows(const float *values, int rows, int columns, float *sum);

/* out = a + b, and `out` may be either. */
void ho_add(const float *a, const float *b, int count, float *out);

/* Copies rows that start `from_stride` floats apart to rows that start `to_stride` apart. */
void ho_copy_rows(const float *from, int from_stride, int rows, int columns, float *to,
                  int to_stride);

/* Glorot and Bengio's uniform start for that many inputs x outputs matrices, which act as one. */
void ho_glorot(float *weights, int matrices, int inputs, int outputs, struct ho_rng *rng);
