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
    bool has_logged; /* whether a setting is the real network of a replay */
};

struct ho_comparison ho_compare(const struct ho_trace_reading *reading,
                                const struct ho_compare_options *options);

/* The seeds at which both it and its baseline are complete. */
int ho_shared_seeds(const struct ho_run_set *setting);
