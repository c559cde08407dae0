/* The gated recurrent unit. As in PyTorch, the reset gate scales the state's product, not the
 * state, so that a step needs only one. */
#include "policies/ml/neural/recurrent.h"
#include "policies/ml/neural/squash.h"

enum { RESET, KEEP, NEWS, GATES };

HO_VECTOR static void forward(const struct ho_moment *moment)
{
    struct ho_moment m = *moment;

#pragma omp simd
    for (int i = 0; i < m.units; i++) {
        int reset = RESET * m.units + i, keep = KEEP * m.units + i, news = NEWS * m.units + i;

        m.gates[reset] = ho_sigmoidf(m.gates[reset] + m.echo[reset]);
        m.gates[keep] = ho_sigmoidf(m.gates[keep] + m.echo[keep]);
        m.gates[news] = ho_tanhf(m.gates[news] + m.gates[reset] * m.echo[news]);
        m.state[i] = m.gates[news] + m.gates[keep] * (m.last_state[i] - m.gates[news]);
    }
}

HO_VECTOR static void backward(const struct ho_moment *moment)
{
    struct ho_moment m = *moment;

#pragma omp simd
    for (int i = 0; i < m.units; i++) {
        int r = RESET * m.units + i, k = KEEP * m.units + i, n = NEWS * m.units + i;
        float reset = m.gates[r], keep = m.gates[k], news = m.gates[n],
              of_state = m.state_gradient[i], of_news = of_state * (1 - keep) * (1 - news * news);

        m.gate_gradient[r] = m.echo_gradient[r] = of_news * m.echo[n] * reset * (1 - reset);
        m.gate_gradient[k] = m.echo_gradient[k] =
            of_state * (m.last_state[i] - news) * keep * (1 - keep);
        m.gate_gradient[n] = of_news;
        m.echo_gradient[n] = of_news * reset;
        m.state_gradient[i] = of_state * keep;
    }
}

struct ho_layer ho_gru(int units)
{
    static const struct ho_recurrent_kind gru = {
        HO_RECURRENT("gru"), GATES, forward, backward, { 0 }
    };

    return (struct ho_layer){ &gru.kind, .units = units };
}
