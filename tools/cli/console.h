/* What the commands that run a study share: their arguments, and what they print meanwhile. */
#pragma once

#include "tools/cli/progress.h"
#include "traces/study/study.h"

#include <argp.h>

enum { NOTES_SHOWN = 50, OPTION_STUDY_THREADS = 512 };

struct console {
    struct ho_study *study;
    const char *output; /* NULL for the usual trace */
    HO_LIST(const char *)
    arguments; /* after the scenario; read after argp, which no error may leave */
    struct progress progress;
    uint64_t notes[NOTES_SHOWN + 1]; /* hashes of those that were heard */
    int note_count;
};

/* For the keys that a command's own parser leaves: --threads, -o, and the arguments. */
error_t console_parse(struct console *console, struct ho_study *study, int key, char *text,
                      struct argp_state *state);

/* From now on shows progress, each distinct note, and the first failures. Returns the trace's path.
 */
const char *console_start(struct console *console, struct ho_study *study);
