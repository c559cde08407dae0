/* A trained model as one SQLite file; traces/store/model.sql has its tables. */
#pragma once

#include "models/policy/trained_model.h"
#include "models/run/run.h"

enum { HO_MODEL_APPLICATION_ID = 0x486F4D6F, HO_MODEL_FORMAT = 1 };

/* Writes a new file, whole or not at all. A file that is there already is left alone. */
bool ho_model_save(struct ho_knowledge *knowledge, const char *path, struct ho_error *error);

/* These return NULL, with `error` set, if they fail. Free the result with ho_knowledge_free. */
struct ho_knowledge *ho_model_load(const char *path, struct ho_error *error);

/* The model for an untaught run that was opened with those options: its file, or a new one. */
struct ho_knowledge *ho_model_for(const struct ho_run *run, const struct ho_run_options *options,
                                  struct ho_error *error);

/* Gets that model and teaches it to the run, which then owns it. Does nothing for a policy that
 * needs none. False after an error, which the run then holds. */
bool ho_model_teach(struct ho_run *run, const struct ho_run_options *options);

/* The file that the run's learned policy names, or NULL if it will have to train. */
const char *ho_model_path(const struct ho_run *run);

/* What to tell the user in that case. */
#define HO_TRAINS_FIRST \
    "no `model` is given, so it first trains on seeds of its own; `hosim train` keeps one"

/* Whether runs that differ only in their seed have different models. */
bool ho_model_follows_seed(const struct ho_run *run);
