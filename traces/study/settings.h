/* A trace's runs, sorted into settings: runs that differ only in their seed. */
#pragma once

#include "core/module/sim.h"
#include "traces/store/reading.h"

/* `hosim tune` gives its trials' runs this metric. A winner flatters itself on their seeds, so a
 * setting's runs on those are kept apart from its others. The second is SQL, of a row of `runs`. */
#define HO_TUNING_METRIC "tuning_seed"
#define HO_ON_TUNING_SEED \
    "seed IN (SELECT seed FROM runs JOIN metrics USING (run) WHERE name = '" HO_TUNING_METRIC "')"

struct ho_label {
    struct ho_value value; /* none if the setting does not read that parameter */
    bool given;            /* and not just what the script has */
};

struct ho_seeded_run {
    int seed;
    int64_t run;
};

/* One setting. */
struct ho_run_set {
    struct ho_label *labels;
    int label_count;
    HO_LIST(struct ho_seeded_run) runs;    /* the complete ones, by seed */
    HO_LIST(struct ho_input_record) files; /* that those read, by path */
    int left_out;                          /* seeds that have only incomplete runs */
    int inputs; /* from 1 among settings with the same labels, whose input files differ; else 0 */
    const struct ho_run_set *baseline;
};

struct ho_settings {
    /* scenario, script (its revision, from 1), version, seed_set (if tuned), overrides, policy, and
     * the policy's overrides */
    HO_LIST(const char *) label_names;
    HO_LIST(struct ho_run_set) list; /* in the order of their labels */
    bool tuned;                      /* whether some runs are on tuning seeds */
};

/* `where` is an indicator that chooses runs, or NULL for all. */
struct ho_settings ho_settings_read(const struct ho_trace_reading *reading, const char *where);

/* Conditions are LABEL=VALUE, or a policy's name. Each setting that does not meet them gets as its
 * baseline the one that does and is otherwise the same, if there is one. Several are refused. */
void ho_settings_pair(const struct ho_trace_reading *reading, struct ho_settings *settings,
                      const char *const *conditions, int count);

/* Whether all settings have the same value for that label. */
bool ho_settings_agree(const struct ho_settings *settings, int label);

/* NULL if it has no value. */
const char *ho_label_text(struct ho_scope *scope, const struct ho_label *label);
