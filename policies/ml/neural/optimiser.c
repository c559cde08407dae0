#include "policies/ml/neural/optimiser.h"

#include "policies/ml/neural/layer.h"

static const float beta_1 = 0.9F, beta_2 = 0.999F, epsilon = 1e-8F;

struct ho_descent ho_sgd(struct ho_scope *scope, int count, double rate, double momentum)
{
    return (struct ho_descent){ count, (float)rate, (float)momentum,
                                .velocity = ho_floats(scope, 1, count) };
}

struct ho_descent ho_adam(struct ho_scope *scope, int count, double rate)
{
    struct ho_descent adam = ho_sgd(scope, count, rate, beta_1);

    adam.squares = ho_floats(scope, 1, count);
    return adam;
}

/* The averages of an idle unit would decay into subnormal numbers, which are slow, and stay. */
HO_INLINE float flushed(float value)
{
    return fabsf(value) < 1e-30F ? 0 : value;
}

HO_VECTOR static void sgd_step(struct ho_descent o, float *weights, const float *gradient)
{
#pragma omp simd
    for (int i = 0; i < o.count; i++) {
        o.velocity[i] = flushed(o.momentum * o.velocity[i] + gradient[i]);
        weights[i] -= o.rate * o.velocity[i];
    }
}

HO_VECTOR static void adam_step(struct ho_descent o, float *weights, const float *gradient)
{
    /* Both averages start at 0, which these undo. */
    float rate = (float)(o.rate / (1 - pow(o.momentum, (double)o.steps))),
          unbias = (float)(1 / (1 - pow(beta_2, (double)o.steps)));

#pragma omp simd
    for (int i = 0; i < o.count; i++) {
        float g = gradient[i], mean = flushed(o.momentum * o.velocity[i] + (1 - o.momentum) * g),
              square = flushed(beta_2 * o.squares[i] + (1 - beta_2) * g * g);

        o.velocity[i] = mean;
        o.squares[i] = square;
        weights[i] -= rate * mean / (sqrtf(unbias * square) + epsilon);
    }
}

HO_VECTOR void ho_clip(float *gradient, int count, double most_norm)
{
    double squares = 0;

#pragma omp simd reduction(+ : squares)
    for (int i = 0; i < count; i++)
        squares += (double)gradient[i] * gradient[i];
    if (squares <= most_norm * most_norm)
        return;

    float scale = (float)(most_norm / sqrt(squares));

#pragma omp simd
    for (int i = 0; i < count; i++)
        gradient[i] *= scale;
}

void ho_optimise(struct ho_descent *optimiser, float *weights, const float *gradient)
{
    optimiser->steps++;
    (optimiser->squares ? adam_step : sgd_step)(*optimiser, weights, gradient);
}
