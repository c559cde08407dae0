/* What the classifiers learn from: windows, each labelled with the right choice and grouped by its
 * user. They are gathered from training runs, or read from a file. */
#pragma once

#include "policies/ml/dataset.h"
#include "policies/papers/dense/window.h"

enum { HO_MAX_RECORDS = 250000 };

/* The labels, by choice. */
#define HO_CHOICE_NAMES "stay|best|second"

/* clang-format off */
#define HO_RECORDS_PARAMS(X) \
    HO_LEARNED_PARAMS(X) \
    X(INTEGER, records, 65000, 1, HO_MAX_RECORDS, "Most records to gather, the same number from each training run") \
    X(INTEGER, episodes, 10, 1, 5000, "Training runs, under `rss` with a time-to-trigger of 0 and of 300 ms in turn") \
    X(NUMBER, episode_s, unset, 0, HO_MAX_S, "Length of each; unset, the scenario's") \
    X(MAP, vary, unset, "Values that the training runs take in turn, as `{ users = {100, 900} }`") \
    X(PATH, records_file, unset, "A CSV file of records, in place of those four")
/* clang-format on */

/* The start of such a policy's instance. */
struct ho_recorded {
    HO_MEMBERS(HO_RECORDS_PARAMS)
};

/* These give records in the simulation's scope, with names such as rsrp_dbm_1 to rsrp_dbm_16. */
struct ho_dataset ho_records_none(struct ho_sim *sim);
struct ho_dataset ho_records_read(struct ho_sim *sim, const char *path);

/* From the policy's file, or else from its training runs. */
struct ho_dataset ho_records_get(const void *self, struct ho_trainer *trainer);

/* Cuts each down to its last step, whose features have the names ho_window_names. */
void ho_records_keep_last_step(struct ho_dataset *records);
