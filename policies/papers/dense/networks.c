/* Mukhtar and others' temporal convolutional network, and the five that they compare it with. */
#include "policies/papers/dense/neural.h"

HO_PARAMS_OF(struct ho_neural_policy, HO_NEURAL_PARAMS);

enum { TAPS = 3 };

#define LAYERS(...) ((const struct ho_layer[]){ __VA_ARGS__, { 0 } })

/* Every one ends in dropout and a score for each choice. */
#define NETWORK(p, scope, ...) \
    ho_neural_network(scope, LAYERS(__VA_ARGS__, ho_dropout((p)->dropout), ho_dense(HO_CHOICES)))

/* The paper's equation 5. */
#define BLOCK(p, dilation) \
    ho_residual(LAYERS(ho_convolution((p)->units, TAPS, dilation), ho_relu(), ho_tanh()))

static struct ho_neural ohmdlnn(const params *p, struct ho_scope *scope)
{
    return NETWORK(p, scope, ho_dense(p->units), BLOCK(p, 1), BLOCK(p, 2), BLOCK(p, 4),
                   ho_flatten());
}

static struct ho_neural cnn(const params *p, struct ho_scope *scope)
{
    struct ho_layer filter = ho_convolution(p->units, TAPS, 1);

    return NETWORK(p, scope, filter, ho_relu(), filter, ho_relu(), filter, ho_relu(), ho_flatten());
}

static struct ho_neural rnn(const params *p, struct ho_scope *scope)
{
    return NETWORK(p, scope, ho_rnn(p->units), ho_last_step());
}

static struct ho_neural lstm(const params *p, struct ho_scope *scope)
{
    return NETWORK(p, scope, ho_lstm(p->units), ho_last_step());
}

static struct ho_neural gru(const params *p, struct ho_scope *scope)
{
    return NETWORK(p, scope, ho_gru(p->units), ho_last_step());
}

static struct ho_neural birnn(const params *p, struct ho_scope *scope)
{
    return NETWORK(p, scope, ho_bidirectional(LAYERS(ho_rnn(p->units), ho_last_step())));
}

HO_MODULE(ho_neural_model, policy_ohmdlnn) = {
    HO_NEURAL("ohmdlnn", "Learned: a temporal convolutional network classifies the last 1.6 s."),
    ohmdlnn,
};

HO_MODULE(ho_neural_model, policy_cnn) = {
    HO_NEURAL("cnn", "Learned: `ohmdlnn` with three plain convolutions."),
    cnn,
};

HO_MODULE(ho_neural_model, policy_rnn) = {
    HO_NEURAL("rnn", "Learned: `ohmdlnn` with a recurrent layer in place of convolutions."),
    rnn,
};

HO_MODULE(ho_neural_model, policy_lstm) = {
    HO_NEURAL("lstm", "Learned: `rnn` with long short-term memory cells."),
    lstm,
};

HO_MODULE(ho_neural_model, policy_gru) = {
    HO_NEURAL("gru", "Learned: `rnn` with gated recurrent units."),
    gru,
};

HO_MODULE(ho_neural_model, policy_birnn) = {
    HO_NEURAL("birnn", "Learned: `rnn` with a second layer that reads the same past backwards."),
    birnn,
};
