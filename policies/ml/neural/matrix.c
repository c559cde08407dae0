#include "policies/ml/neural/matrix.h"

#include <assert.h>

void ho_multiply(const struct ho_blas *blas, struct ho_matrix a, struct ho_matrix b, float keep,
                 float *out, int stride)
{
    int threads = ho_blas_begin();

    assert(a.columns == b.rows);
    /* sgemm first copies both matrices, which for one row costs far more than the product. */
    if (a.rows == 1 && !a.turned && !b.turned)
        blas->cblas_sgemv(CblasRowMajor, CblasTrans, b.rows, b.columns, 1, b.at, b.stride, a.at, 1,
                          keep, out, 1);
    else
        blas->cblas_sgemm(CblasRowMajor, a.turned ? CblasTrans : CblasNoTrans,
                          b.turned ? CblasTrans : CblasNoTrans, a.rows, b.columns, a.columns, 1,
                          a.at, a.stride, b.at, b.stride, keep, out, stride);
    ho_blas_end(threads);
}

HO_VECTOR void ho_copy_rows(const float *from, int from_stride, int rows, int columns, float *to,
                            int to_stride)
{
    for (int r = 0; r < rows; r++)
#pragma omp simd
        for (int c = 0; c < columns; c++)
            to[r * to_stride + c] = from[r * from_stride + c];
}

void ho_repeat_row(const float *row, int rows, int columns, float *out)
{
    ho_copy_rows(row, 0, rows, columns, out, columns);
}

HO_VECTOR void ho_sum_rows(const float *values, int rows, int columns, float *sum)
{
    for (int c = 0; c < columns; c++)
        sum[c] = 0;
    for (int r = 0; r < rows; r++, values += columns)
#pragma omp simd
        for (int c = 0; c < columns; c++)
            sum[c] += values[c];
}

HO_VECTOR void ho_add(const float *a, const float *b, int count, float *out)
{
#pragma omp simd
    for (int i = 0; i < count; i++)
        out[i] = a[i] + b[i];
}

void ho_glorot(float *weights, int matrices, int inputs, int outputs, struct ho_rng *rng)
{
    double limit = sqrt(6.0 / (matrices * (inputs + outputs)));

    for (int i = 0; i < matrices * inputs * outputs; i++)
        weights[i] = (float)ho_between(rng, -limit, limit);
}
