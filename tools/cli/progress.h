/* A progress bar on standard error. It shows only on a terminal, and only for work that lasts. */
#pragma once

#include "core/base/wall.h"
#include "core/module/module.h"

#include <stdatomic.h>
#include <stdbool.h>

struct progress {
    double started_s, drawn_s;
    bool enabled, visible;
};

/* Such as "0.0025 s" or "152 s". */
struct ho_phrase time_since(double started_s);

struct progress progress_start(void);
void progress_show(struct progress *progress, double share_done);

/* Call it before printing anything else. */
void progress_hide(struct progress *progress);

/* A flag that Ctrl-C, a hang-up or a request to end sets. After Ctrl-C, the program has under a
 * second to end in good order. */
const atomic_int *catch_interrupts(void);
