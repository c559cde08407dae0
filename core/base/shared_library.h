/* A library that most runs never use is loaded when one does, since loading takes milliseconds.
 *
 *     #define FUNCTIONS(X) X(cblas_sgemm) X(cblas_sgemv)
 *     struct blas { FUNCTIONS(HO_FUNCTION_POINTER) };
 *     const struct blas *blas = HO_LOAD_LIBRARY(scope, "libblas.so.3", "libblas3", FUNCTIONS);
 */
#pragma once

#include "core/base/scope.h"

#define HO_FUNCTION_POINTER(name) __typeof__(name) *(name);
#define HO_FUNCTION_NAME(name) #name,
#define HO_LOAD_LIBRARY(scope, file, package, FUNCTIONS) \
    ho_load_library(scope, file, package, (const char *const[]){ FUNCTIONS(HO_FUNCTION_NAME) 0 })

/* The named functions, in order. The library stays loaded; `package` is Debian's, for the error. */
void *ho_load_library(struct ho_scope *scope, const char *file, const char *package,
                      const char *const *names);
