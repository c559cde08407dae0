#include "core/base/file.h"
#include "models/run/run.h"
#include "tools/cli/cli.h"
#include "tools/library/hosim.h"
#include "traces/store/plugin.h"

#include <fnmatch.h>
#include <glob.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { OPTION_PLUGIN = 768 };

const struct ho_registry *registry = &ho_builtin_registry;

static struct ho_scope lasting; /* plugins stay until the program ends */

/* What pkg-config must be told to find this hosim's own hosim.pc, in a build folder or under a
 * prefix, whose LIBDIR may be such as lib64 or lib/x86_64-linux-gnu. */
static const char *search_path(struct ho_scope *scope)
{
    static const char *const places[] = { "pkgconfig/hosim.pc", "../lib*/pkgconfig/hosim.pc",
                                          "../lib/*/pkgconfig/hosim.pc" };
    char *program = realpath("/proc/self/exe", NULL), *path = NULL;

    ho_defer(scope, free, program);
    for (int i = 0; program && !path && i < HO_COUNT(places); i++) {
        glob_t found = { 0 };

        if (!glob(ho_file_beside(scope, program, places[i]), 0, NULL, &found))
            path = realpath(dirname(found.gl_pathv[0]), NULL);
        globfree(&found);
    }
    ho_defer(scope, free, path);
    if (!path || !fnmatch("/usr/lib/*", path, 0) ||
        !fnmatch("/usr/local/lib/*", path, FNM_PATHNAME))
        return "";
    return ho_format(scope, "PKG_CONFIG_PATH=%s ", shell_word(scope, path));
}

const char *plugin_compilation(struct ho_scope *scope, const char *stem)
{
    const char *word = shell_word(scope, stem);

    return ho_format(scope,
                     "  cc -O2 -shared -fPIC %s.c $(%spkg-config --cflags --libs hosim) -o %s.so",
                     word, search_path(scope), word);
}

/* Whether NAME.c was changed after NAME.so was built. */
static bool is_stale(const char *path, const char *source)
{
    struct stat built, written;

    return !stat(path, &built) && !stat(source, &written) && written.st_mtime > built.st_mtime;
}

static void load(void *argument)
{
    const char *path = argument, *dot = strrchr(path, '.');
    const char *stem = dot ? ho_format(&lasting, "%.*s", (int)(dot - path), path) : path;
    const char *source = ho_format(&lasting, "%s.c", stem);

    if (!strcmp(path, source))
        ho_raise(&lasting, HO_BAD_INPUT,
                 "%s is a source file; build it, and give --plugin the result:\n%s", path,
                 plugin_compilation(&lasting, stem));
    registry = ho_plugin_admit(&lasting, registry, path);
    if (is_stale(path, source))
        complain(HO_OK, "note: %s is older than %s; to build it again:\n%s", path, source,
                 plugin_compilation(&lasting, stem));
}

static error_t parse(int key, char *text, struct argp_state *state)
{
    if (key != OPTION_PLUGIN)
        return ARGP_ERR_UNKNOWN;
    if (!ho_try(&lasting, load, text))
        argp_failure(state, lasting.error.status, 0, "%s", lasting.error.message);
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            { "plugin", OPTION_PLUGIN, "FILE.so",
              .doc = "Load the models and policies of this plugin; may be repeated" },
            { 0 },
        },
    .parser = parse,
};

const struct argp_child plugin_option[] = { { .argp = &parser }, { 0 } };
