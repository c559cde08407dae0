/* Trains a learned policy or predictor on its scenario, with seeds that no run is ever scored on. A
 * map_seed that the scenario pins is kept. The same options always give the same model. */
#pragma once

#include "models/policy/trained_model.h"
#include "models/run/run.h"

/* NULL, with `error` set, if that fails. The options' seed is ignored; `shift` moves the
 * policy's `training_seed` on. */
struct ho_knowledge *ho_train(const struct ho_run_options *options, int shift,
                              struct ho_error *error);

/* A run depends on the files that its training read, which are known only afterwards. They change
 * only these bits of its key, so that the others can find it in a trace without training again. */
#define HO_KEY_TRAINING_BITS UINT64_C(0xFFFFFFFF)

/* The bits that such a file turns over, unless the run has read it itself. */
uint64_t ho_training_file_bits(const char *path, const char *hash);
bool ho_run_has_read(const struct ho_run *run, const char *path);

/* Makes them inputs of the run, and part of its key. */
void ho_inherit_files(struct ho_run *run, const struct ho_knowledge *knowledge);

/* Takes the place of a policy's `train`, as to look at what it would learn from. */
struct ho_training_job {
    void (*run)(void *policy, struct ho_trainer *trainer, void *context);
    void *context;
};

/* False, with `error` set, if the job fails. */
bool ho_with_trainer(const struct ho_run_options *options, struct ho_training_job job,
                     struct ho_error *error);
