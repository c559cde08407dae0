/* Indicators by setting, with intervals over seeds, and paired differences from a baseline. */
#pragma once

#include "core/numeric/statistics.h"
#include "traces/query/indicator.h"
#include "traces/study/settings.h"

struct ho_compare_options {
    HO_LIST(const char *) indicators; /* none for the usual ones that have values */
    HO_LIST(const char *) baseline;   /* conditions, as for ho_settings_pair */
    const char *where;
};

enum ho_estimate { HO_MEAN, HO_DIFFERENCE, HO_PERCENT, HO_ESTIMATES };

struct ho_compared {
    struct ho_indicator indicator;
    struct ho_interval (*estimates)[HO_ESTIMATES]; /* for each setting; NaN where there is none */

    /* For each, whether an estimate of the bound went into it; NULL if no bound did. */
    bool *inexact;
};

struct ho_comparison {
    struct ho_settings settings;
    HO_LIST(struct ho_compared) columns;
};

struct ho_comparison ho_compare(const struct ho_trace_reading *reading,
                                const struct ho_compare_options *options);

/* What a reader of its table must know, up to a NULL. The registry tells which policies are bounds.
 */
const char **ho_comparison_notes(struct ho_scope *scope, const struct ho_comparison *comparison,
                                 const struct ho_registry *registry);

/* The seeds at which both it and its baseline are complete. */
int ho_shared_seeds(const struct ho_run_set *setting);
