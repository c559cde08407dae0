/* What `hosim tune` prints. */
#pragma once

#include "tools/cli/table.h"
#include "traces/study/tune.h"

/* Whether every fresh seed gave the winner its tuning values, and the default one value too. */
bool seeds_change_nothing(const struct ho_tuning *tuning);

/* The NAME=VALUE of each tuned parameter that the setting reads. */
const char *arguments_of(struct ho_tuning *tuning, const struct ho_tried *trial,
                         const char *separator);

void print_tuning(struct ho_tuning *tuning, enum format format, double started_s);
