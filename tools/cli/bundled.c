#include "tools/cli/bundled.h"

#include "core/base/file.h"
#include "core/base/suggest.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define FOLDER "scenarios/"
#define SUFFIX ".lua"

/* From the program's folder: in a build, and installed. */
static const char *const places[] = { "share/hosim/scenarios", "../share/hosim/scenarios" };

static char *find_folder(struct ho_scope *scope)
{
    char *program = realpath("/proc/self/exe", NULL), *folder = NULL;

    for (int i = 0; program && !folder && i < HO_COUNT(places); i++)
        folder = realpath(ho_file_beside(scope, program, places[i]), NULL);
    free(program);
    ho_defer(scope, free, folder);
    return folder;
}

static int stem_length(const char *name)
{
    const char *dot = strrchr(name, '.');

    return (int)(dot && !strcmp(dot, SUFFIX) ? (size_t)(dot - name) : strlen(name));
}

static int files_first(const FTSENT **a, const FTSENT **b)
{
    int order = ((*a)->fts_info == FTS_D) - ((*b)->fts_info == FTS_D);

    return order ? order : strcmp((*a)->fts_name, (*b)->fts_name);
}

struct bundle gather_bundle(struct ho_scope *scope)
{
    struct bundle bundle = { 0 };
    char *folder = find_folder(scope);
    FTS *walk = folder ? fts_open((char *[]){ folder, NULL }, FTS_LOGICAL, files_first) : NULL;

    if (!walk)
        return bundle;
    for (FTSENT *file; (file = fts_read(walk));) {
        if (file->fts_info != FTS_F)
            continue;

        const char *name = file->fts_path + strlen(folder) + 1;

        /* What is in lib/ is only for `include`. */
        if (name[stem_length(name)] && strncmp(name, "lib/", strlen("lib/")) != 0)
            HO_PUSH(scope, bundle.scenarios,
                    (struct bundled){ ho_format(scope, "%.*s", stem_length(name), name),
                                      ho_format(scope, "%s", file->fts_path) });
    }
    fts_close(walk);
    return bundle;
}

static const char *last_part(const char *path)
{
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

/* Whatever its folder, since "ping_pong" and "scenarios/city.lua" are the likeliest mistakes. */
static const char *nearest(struct ho_scope *scope, struct bundle bundle, const char *text)
{
    const char *within = strstr(text, FOLDER) ? strstr(text, FOLDER) + strlen(FOLDER) : text;
    const char *stem = ho_format(scope, "%.*s", stem_length(within), within);
    struct ho_suggestion whole = { .word = stem }, last = { .word = last_part(stem) };

    HO_EACH (scenario, bundle.scenarios) {
        ho_suggest(&whole, scenario->name);
        ho_suggest(&last, last_part(scenario->name));
    }
    if (*whole.best.text)
        return ho_format(scope, "%s", whole.best.text);
    HO_EACH (scenario, bundle.scenarios)
        if (!strcmp(last.best.text, last_part(scenario->name)))
            return scenario->name;
    return NULL;
}

/* One that cannot be read counts, so that no other scenario quietly runs in its place. */
static bool is_file(const char *path)
{
    struct stat status;

    if (!stat(path, &status))
        return !S_ISDIR(status.st_mode);
    return !lstat(path, &status);
}

const char *parse_scenario(struct argp_state *state, struct ho_scope *scope, const char *text)
{
    const char *script = ho_format(scope, "%s" SUFFIX, text);
    struct stat status;

    if (is_file(text))
        return text;
    if (is_file(script))
        return script;

    struct bundle bundle = gather_bundle(scope);

    HO_EACH (scenario, bundle.scenarios)
        if (!strcmp(scenario->name, text))
            return scenario->path;
    if (!stat(text, &status) || errno != ENOENT)
        return text; /* reading it will say what is wrong */

    const char *meant = nearest(scope, bundle, text);

    argp_failure(state, HO_BAD_INPUT, 0, "%s: No such file or bundled scenario; %s", text,
                 meant ? ho_format(scope, "did you mean \"%s\"?", meant)
                       : "see `hosim list scenarios`");
    return NULL;
}
