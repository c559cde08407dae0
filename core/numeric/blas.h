/* BLAS and LAPACK, from OpenBLAS's OpenMP build, which any number of threads may call at once.
 * Outside a parallel loop it would share large products among all cores, and their rounding would
 * depend on how many there are. So put calls between these two. */
#pragma once

#include "core/base/shared_library.h"

#include <omp.h>
#include <openblas-openmp/cblas.h>

void dpotrf_(const char *half, const int *order, double *matrix, const int *stride, int *failure);

#define HO_BLAS_FUNCTIONS(X) \
    X(cblas_sgemm) X(cblas_sgemv) X(cblas_ddot) X(cblas_daxpy) X(cblas_dtrsv) X(dpotrf_)

struct ho_blas {
    HO_BLAS_FUNCTIONS(HO_FUNCTION_POINTER)
};

const struct ho_blas *ho_blas_load(struct ho_scope *scope);

/* Keeps this thread's calls on this thread. Returns what to pass to ho_blas_end. */
static inline int ho_blas_begin(void)
{
    int threads = omp_get_max_threads();

    omp_set_num_threads(1);
    return threads;
}

static inline void ho_blas_end(int threads)
{
    omp_set_num_threads(threads);
}
