#include "policies/ml/neural/network.h"

#include <assert.h>
#include <string.h>

#define PLAN_FORM "layers/1"
#define WEIGHTS_FORM "float32/1"

static const char *describe(struct ho_scope *scope, const struct ho_layer *layers)
{
    const char *text = "";

    for (const struct ho_layer *layer = layers; layer->kind; layer++) {
        int settings = HO_COUNT(layer->settings);

        text = ho_format(scope, "%s%s%s", text, *text ? ", " : "", layer->kind->name);
        if (layer->units)
            text = ho_format(scope, "%s %d", text, layer->units);
        while (settings && layer->settings[settings - 1] == 0)
            settings--;
        for (int i = 0; i < settings; i++)
            text = ho_format(scope, "%s %g", text, layer->settings[i]);
        if (layer->inner)
            text = ho_format(scope, "%s (%s)", text, describe(scope, layer->inner));
    }
    return text;
}

static const struct ho_layer *copy(struct ho_scope *scope, const struct ho_layer *layers)
{
    HO_LIST(struct ho_layer) list = { 0 };

    for (const struct ho_layer *layer = layers; layer->kind; layer++) {
        HO_PUSH(scope, list, *layer);
        if (layer->inner)
            list.at[list.count - 1].inner = copy(scope, layer->inner);
    }
    HO_PUSH(scope, list, (struct ho_layer){ 0 });
    return list.at;
}

struct ho_neural ho_neural(struct ho_scope *scope, struct ho_shape in,
                           const struct ho_layer *layers, int most_rows)
{
    const struct ho_layer *turned = HO_LAYERS(ho_by_step(), ho_sequence(layers), ho_by_row());
    struct ho_stage whole =
        ho_stage(scope, ho_sequence(in.steps > 1 ? turned : layers), in, most_rows);

    return (struct ho_neural){
        .scope = scope,
        .plan = ho_format(scope, "%dx%d: %s", in.steps, in.channels, describe(scope, layers)),
        .layers = copy(scope, layers),
        .whole = whole,
        .weight_count = whole.weight_count,
        .out = ho_floats(scope, most_rows, ho_shape_size(whole.out)),
        .out_gradient = ho_floats(scope, most_rows, ho_shape_size(whole.out)),
    };
}

void ho_neural_initialise(struct ho_neural *network, struct ho_rng *rng)
{
    network->weights = network->own_weights = ho_floats(network->scope, 1, network->weight_count);
    network->gradient = ho_floats(network->scope, 1, network->weight_count);
    ho_stage_initialise(&network->whole, network->own_weights, rng);
}

static struct ho_pass forward(struct ho_neural *network, const float *in, int rows,
                              struct ho_rng *noise)
{
    struct ho_pass pass = { rows, network->weights, in, network->out, .noise = noise };

    assert(network->weights && rows > 0 && rows <= network->whole.most_rows);
    ho_forward(&network->whole, pass);
    return pass;
}

const float *ho_neural_predict(struct ho_neural *network, const float *in, int rows)
{
    return forward(network, in, rows, NULL).out;
}

double ho_neural_gradient(struct ho_neural *network, const float *in, int rows, ho_loss *loss,
                          const float *targets, struct ho_rng *noise)
{
    const struct ho_stage *whole = &network->whole;
    struct ho_pass pass = forward(network, in, rows, noise);
    double mean = loss(pass.out, targets, rows * whole->out.steps, whole->out.channels,
                       network->out_gradient);

    assert(network->gradient);
    pass.out_gradient = network->out_gradient;
    pass.weight_gradient = network->gradient;
    ho_backward(whole, pass);
    return mean;
}

static bool all_finite(const float *values, int count)
{
    for (int i = 0; i < count; i++)
        if (!isfinite(values[i]))
            return false;
    return true;
}

static const char *plan_part(const struct ho_neural *network, const char *part)
{
    return ho_format(network->scope, "%s.layers", part);
}

void ho_neural_save(const struct ho_neural *network, struct ho_knowledge *knowledge,
                    const char *part)
{
    if (!all_finite(network->weights, network->weight_count))
        ho_raise(network->scope, HO_BAD_INPUT,
                 "training the %s diverged; try a lower learning_rate", part);
    ho_know_part(knowledge, plan_part(network, part), PLAN_FORM, network->plan,
                 strlen(network->plan));
    ho_know_part(knowledge, part, WEIGHTS_FORM, network->weights,
                 network->weight_count * sizeof(float));
}

void ho_neural_load(struct ho_neural *network, const struct ho_knowledge *knowledge,
                    const char *part)
{
    struct ho_scope *scope = network->scope;
    const struct ho_part *weights = ho_known_part(scope, knowledge, part, WEIGHTS_FORM);
    const char *plan = ho_known_part(scope, knowledge, plan_part(network, part), PLAN_FORM)->bytes;
    size_t size = network->weight_count * sizeof(float);

    if (strcmp(plan, network->plan) != 0)
        ho_raise(scope, HO_BAD_INPUT,
                 "%s: the model was made for other layers: its %s is \"%.300s\", but the policy's "
                 "is \"%s\"",
                 knowledge->source, part, plan, network->plan);
    if (weights->size != size)
        ho_refuse_damaged(scope, knowledge, part,
                          ho_format(scope, "has %zu bytes, not %zu", weights->size, size));
    if (!all_finite(weights->bytes, network->weight_count))
        ho_refuse_damaged(scope, knowledge, part, "has a weight that is not a finite number");
    network->weights = weights->bytes;
}
