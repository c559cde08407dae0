#include "policies/ml/neural/deep_q.h"

#include "policies/ml/neural/optimiser.h"

#include <assert.h>
#include <string.h>

struct memory {
    int action;
    uint32_t allowed;
    float reward;
    float goal;     /* the reward, and the discounted value of what follows */
    int64_t judged; /* which copy of the target network gave `goal`, from 1 */
};

struct ho_deep_q {
    struct ho_deep_q_settings settings;
    struct ho_neural *network;
    struct ho_descent adam;
    struct ho_rng rng;
    int inputs, actions;
    float *target_weights;

    /* The replay buffer, a ring. */
    struct memory *memories;
    float *states, *nexts;
    int64_t remembered;

    /* One batch. */
    int *drawn, *stale;
    float *in, *targets;
};

struct ho_deep_q *ho_deep_q(struct ho_neural *network, struct ho_deep_q_settings settings,
                            struct ho_rng rng)
{
    struct ho_scope *scope = network->scope;
    struct ho_deep_q *q = ho_alloc(scope, sizeof *q);
    int inputs = ho_shape_size(network->whole.in), actions = ho_shape_size(network->whole.out);

    assert(actions <= 32 && settings.batch <= settings.replay);
    *q = (struct ho_deep_q){
        .settings = settings,
        .network = network,
        .adam = ho_adam(scope, network->weight_count, settings.learning_rate),
        .rng = rng,
        .inputs = inputs,
        .actions = actions,
        .target_weights = ho_floats(scope, 1, network->weight_count),
        .memories = ho_alloc(scope, settings.replay * sizeof *q->memories),
        .states = ho_floats(scope, settings.replay, inputs),
        .nexts = ho_floats(scope, settings.replay, inputs),
        .drawn = ho_alloc(scope, settings.batch * sizeof *q->drawn),
        .stale = ho_alloc(scope, settings.batch * sizeof *q->stale),
        .in = ho_floats(scope, settings.batch, inputs),
        .targets = ho_floats(scope, settings.batch, actions),
    };
    return q;
}

static void copy_state(const struct ho_deep_q *q, float *to, size_t to_row, const float *from,
                       size_t from_row)
{
    memcpy(to + to_row * q->inputs, from + from_row * q->inputs, q->inputs * sizeof *to);
}

void ho_deep_q_remember(struct ho_deep_q *q, struct ho_transition step)
{
    size_t at = q->remembered++ % q->settings.replay;

    q->memories[at] = (struct memory){ step.action, step.allowed, .reward = step.reward };
    copy_state(q, q->states, at, step.state, 0);
    copy_state(q, q->nexts, at, step.next, 0);
}

static float best_allowed(const float *values, int count, uint32_t allowed)
{
    float best = allowed ? -INFINITY : 0;

    for (int a = 0; a < count; a++)
        best = ho_maxf(allowed >> a & 1 ? values[a] : -INFINITY, best);
    return best;
}

/* A goal holds until the next copy, so the target network sees only the steps that lack one. */
static void judge_drawn(struct ho_deep_q *q, int64_t copy)
{
    struct ho_neural target = *q->network; /* borrows its working memory */
    int count = 0;

    for (int i = 0; i < q->settings.batch; i++) {
        int at = q->drawn[i];

        if (q->memories[at].judged != copy) {
            q->memories[at].judged = copy;
            copy_state(q, q->in, count, q->nexts, at);
            q->stale[count++] = at;
        }
    }
    if (!count)
        return;
    target.weights = q->target_weights;

    const float *values = ho_neural_predict(&target, q->in, count);

    for (int i = 0; i < count; i++, values += q->actions) {
        struct memory *memory = &q->memories[q->stale[i]];

        memory->goal = memory->reward + (float)q->settings.discount *
                                            best_allowed(values, q->actions, memory->allowed);
    }
}

double ho_deep_q_update(struct ho_deep_q *q)
{
    struct ho_neural *network = q->network;
    int batch = q->settings.batch;
    uint64_t held = q->remembered < q->settings.replay ? q->remembered : q->settings.replay;

    if (q->remembered < batch)
        return NAN;
    if (q->adam.steps % q->settings.copy_every == 0)
        memcpy(q->target_weights, network->weights, network->weight_count * sizeof(float));
    for (int i = 0; i < batch; i++)
        q->drawn[i] = (int)(ho_random_bits(&q->rng) % held);
    judge_drawn(q, 1 + q->adam.steps / q->settings.copy_every);

    /* Only the action that was taken has a target. */
    for (int i = 0; i < batch * q->actions; i++)
        q->targets[i] = NAN;
    for (int i = 0; i < batch; i++) {
        const struct memory *memory = &q->memories[q->drawn[i]];

        copy_state(q, q->in, i, q->states, q->drawn[i]);
        q->targets[i * q->actions + memory->action] = memory->goal;
    }

    double loss = ho_neural_gradient(network, q->in, batch, ho_squared_error, q->targets, &q->rng);

    ho_optimise(&q->adam, network->own_weights, network->gradient);
    return loss;
}

int64_t ho_deep_q_updates(const struct ho_deep_q *q)
{
    return q->adam.steps;
}
