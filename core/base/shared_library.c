#include "core/base/shared_library.h"

#include <dlfcn.h>

void *ho_load_library(struct ho_scope *scope, const char *file, const char *package,
                      const char *const *names)
{
    void *library = dlopen(file, RTLD_LAZY | RTLD_NODELETE);
    HO_LIST(void *) functions = { 0 };

    for (; *names; names++) {
        void *function = library ? dlsym(library, *names) : NULL;

        if (!function)
            ho_raise(scope, HO_FAILED, "this needs the package %s: %s", package, dlerror());
        HO_PUSH(scope, functions, function);
    }
    return functions.at;
}
