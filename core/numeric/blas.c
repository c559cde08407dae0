#include "core/numeric/blas.h"

#include <dlfcn.h>
#include <sys/mman.h>

/* OpenBLAS maps 129 MB for each thread, and retries for ever if `ulimit -v` denies that. */
static void check_room(struct ho_scope *scope)
{
    size_t size = (size_t)(omp_get_num_procs() + 1) * 129 << 20;
    void *room = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (room == MAP_FAILED)
        ho_raise(scope, HO_FAILED, "out of memory: OpenBLAS reserves %zu MB; raise `ulimit -v`",
                 size >> 20);
    munmap(room, size);
}

const struct ho_blas *ho_blas_load(struct ho_scope *scope)
{
    if (!dlopen(HO_BLAS_PATH, RTLD_LAZY | RTLD_NOLOAD))
        check_room(scope);
    return HO_LOAD_LIBRARY(scope, HO_BLAS_PATH, "libopenblas0-openmp", HO_BLAS_FUNCTIONS);
}
