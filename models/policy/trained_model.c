#include "models/policy/trained_model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void ho_knowledge_free(struct ho_knowledge *knowledge)
{
    if (knowledge)
        ho_scope_close(&knowledge->scope);
    free(knowledge);
}

static const char *copy(struct ho_knowledge *knowledge, const char *text)
{
    return ho_format(&knowledge->scope, "%s", text);
}

void ho_know_part(struct ho_knowledge *knowledge, const char *name, const char *form,
                  const void *bytes, size_t size)
{
    void *own = ho_alloc(&knowledge->scope, size + 1); /* so that text ends with a NUL */

    if (size)
        memcpy(own, bytes, size);
    HO_PUSH(&knowledge->scope, knowledge->parts,
            (struct ho_part){ copy(knowledge, name), copy(knowledge, form), own, size });
}

void ho_know_feature(struct ho_knowledge *knowledge, struct ho_feature feature)
{
    feature.part = copy(knowledge, feature.part);
    feature.name = copy(knowledge, feature.name);
    HO_PUSH(&knowledge->scope, knowledge->features, feature);
}

void ho_know_figure(struct ho_knowledge *knowledge, const char *name, double step, double value)
{
    HO_PUSH(&knowledge->scope, knowledge->figures,
            (struct ho_figure){ copy(knowledge, name), step, value });
}

void ho_know_fact(struct ho_knowledge *knowledge, const char *name, const char *value)
{
    HO_PUSH(&knowledge->scope, knowledge->provenance,
            (struct ho_fact){ copy(knowledge, name), copy(knowledge, value) });
}

void ho_refuse_damaged(struct ho_scope *scope, const struct ho_knowledge *knowledge,
                       const char *part, const char *why)
{
    ho_raise(scope, HO_BAD_INPUT, "%s: the model is damaged: its %s %s", knowledge->source, part,
             why);
}

const struct ho_part *ho_known_part(struct ho_scope *scope, const struct ho_knowledge *knowledge,
                                    const char *name, const char *form)
{
    HO_EACH (part, knowledge->parts) {
        if (strcmp(part->name, name) != 0)
            continue;
        if (strcmp(part->form, form) != 0)
            ho_raise(scope, HO_BAD_INPUT, "%s: its %s has the form %s, but this hosim reads %s",
                     knowledge->source, name, part->form, form);
        return part;
    }
    ho_refuse_damaged(scope, knowledge, name, "is missing");
}

static _Noreturn void refuse_features(struct ho_scope *scope, const struct ho_knowledge *knowledge,
                                      const char *part, const char *why)
{
    ho_raise(scope, HO_BAD_INPUT, "%s: the model was made for other features: its %s %s",
             knowledge->source, part, why);
}

void ho_known_features(struct ho_scope *scope, const struct ho_knowledge *knowledge,
                       const char *part, struct ho_feature *features, int count)
{
    int found = 0;

    HO_EACH (stored, knowledge->features) {
        if (strcmp(stored->part, part) != 0)
            continue;
        if (found == count || strcmp(stored->name, features[found].name) != 0)
            refuse_features(scope, knowledge, part,
                            ho_format(scope, "has %s where the policy has %s", stored->name,
                                      found == count ? "no more" : features[found].name));
        if (!isfinite(stored->offset) || !isfinite(stored->scale) || stored->scale == 0)
            ho_refuse_damaged(scope, knowledge, part, "has a feature without a scale");
        if (!isnan(features[found].scale) && features[found].scale != stored->scale)
            refuse_features(scope, knowledge, part,
                            ho_format(scope, "takes %s in steps of %g, not %g", stored->name,
                                      stored->scale, features[found].scale));
        features[found].offset = stored->offset;
        features[found++].scale = stored->scale;
    }
    if (found < count)
        refuse_features(scope, knowledge, part, ho_format(scope, "lacks %s", features[found].name));
}

void ho_heed_stop(struct ho_scope *scope, const atomic_int *stop)
{
    if (stop && *stop)
        ho_raise(scope, HO_FAILED, "interrupted while training");
}
