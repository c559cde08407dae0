/* Elman's cell: the state is the tanh of both products' sum. */
#include "policies/ml/neural/recurrent.h"
#include "policies/ml/neural/squash.h"

HO_VECTOR static void forward(const struct ho_moment *moment)
{
    struct ho_moment m = *moment;

#pragma omp simd
    for (int i = 0; i < m.units; i++)
        m.state[i] = ho_tanhf(m.gates[i] + m.echo[i]);
}

HO_VECTOR static void backward(const struct ho_moment *moment)
{
    struct ho_moment m = *moment;

#pragma omp simd
    for (int i = 0; i < m.units; i++) {
        m.gate_gradient[i] = m.echo_gradient[i] =
            m.state_gradient[i] * (1 - m.state[i] * m.state[i]);
        m.state_gradient[i] = 0;
    }
}

struct ho_layer ho_rnn(int units)
{
    static const struct ho_recurrent_kind rnn = {
        HO_RECURRENT("rnn"), 1, forward, backward, { 0 }
    };

    return (struct ho_layer){ &rnn.kind, .units = units };
}
