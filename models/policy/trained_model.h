/* What a learned policy knows: the contents of a model file. Policies fill it when they train and
 * read it when they load; traces/store/model.h stores it. Once made it is only read, so runs on
 * several threads may share one. */
#pragma once

#include "core/base/scope.h"

#include <stdatomic.h>

/* An input of one part. The part sees (value - offset) / scale. */
struct ho_feature {
    const char *part, *name;
    double offset, scale;
    double importance; /* NaN if the part has no measure of it */
};

struct ho_knowledge {
    struct ho_scope scope; /* owns all of it */
    const char *source;    /* for messages: its file, or how it was trained */
    const char *policy;

    /* Trees, tables and networks, each in its own form. */
    HO_LIST(struct ho_part {
        const char *name, *form;
        const void *bytes;
        size_t size;
    })
    parts;
    HO_LIST(struct ho_feature) features;

    /* Scores, whose `step` is NaN, and the points of curves. */
    HO_LIST(struct ho_figure {
        const char *name;
        double step, value;
    })
    figures;
    HO_LIST(struct ho_fact { const char *name, *value; }) provenance;

    /* The files that its training read, as the table `inputs` names them. They are not stored. */
    HO_LIST(struct ho_training_file { const char *path, *hash; }) files;
};

/* Frees one that was allocated with calloc, or NULL. */
void ho_knowledge_free(struct ho_knowledge *knowledge);

/* These copy what they are given. */
void ho_know_part(struct ho_knowledge *knowledge, const char *name, const char *form,
                  const void *bytes, size_t size);
void ho_know_feature(struct ho_knowledge *knowledge, struct ho_feature feature);
void ho_know_figure(struct ho_knowledge *knowledge, const char *name, double step, double value);
void ho_know_fact(struct ho_knowledge *knowledge, const char *name, const char *value);

/* These raise bad input in `scope`, naming the source. */

/* The part of that name, which must have that form, such as "trees/1". */
const struct ho_part *ho_known_part(struct ho_scope *scope, const struct ho_knowledge *knowledge,
                                    const char *name, const char *form);

/* Checks that the part was made for just these features, in this order, and gives their stored
 * scaling. Where `features` has a scale that is not NaN, the stored one must be the same. */
void ho_known_features(struct ho_scope *scope, const struct ho_knowledge *knowledge,
                       const char *part, struct ho_feature *features, int count);

_Noreturn void ho_refuse_damaged(struct ho_scope *scope, const struct ho_knowledge *knowledge,
                                 const char *part, const char *why);

/* Ends the training with an error if `stop` is given and is not 0. */
void ho_heed_stop(struct ho_scope *scope, const atomic_int *stop);
