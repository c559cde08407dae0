/* Long short-term memory, without peepholes. The forget gate's bias starts at 1, so that the memory
 * lasts until training says otherwise. */
#include "policies/ml/neural/recurrent.h"
#include "policies/ml/neural/squash.h"

#include <string.h>

enum { INPUT, FORGET, NEWS, OUTPUT, GATES };

HO_VECTOR static void forward(const struct ho_moment *moment)
{
    struct ho_moment m = *moment;

#pragma omp simd
    for (int i = 0; i < m.units; i++) {
        int input = INPUT * m.units + i, forget = FORGET * m.units + i, news = NEWS * m.units + i,
            output = OUTPUT * m.units + i;

        m.gates[input] = ho_sigmoidf(m.gates[input] + m.echo[input]);
        m.gates[forget] = ho_sigmoidf(m.gates[forget] + m.echo[forget]);
        m.gates[news] = ho_tanhf(m.gates[news] + m.echo[news]);
        m.gates[output] = ho_sigmoidf(m.gates[output] + m.echo[output]);
        m.memory[i] = m.gates[forget] * m.last_memory[i] + m.gates[input] * m.gates[news];
        m.state[i] = m.gates[output] * ho_tanhf(m.memory[i]);
    }
}

HO_VECTOR static void backward(const struct ho_moment *moment)
{
    struct ho_moment m = *moment;

#pragma omp simd
    for (int i = 0; i < m.units; i++) {
        float input = m.gates[INPUT * m.units + i], forget = m.gates[FORGET * m.units + i],
              news = m.gates[NEWS * m.units + i], output = m.gates[OUTPUT * m.units + i],
              shown = ho_tanhf(m.memory[i]), of_state = m.state_gradient[i],
              of_memory = m.memory_gradient[i] + of_state * output * (1 - shown * shown);

        m.gate_gradient[INPUT * m.units + i] = of_memory * news * input * (1 - input);
        m.gate_gradient[FORGET * m.units + i] =
            of_memory * m.last_memory[i] * forget * (1 - forget);
        m.gate_gradient[NEWS * m.units + i] = of_memory * input * (1 - news * news);
        m.gate_gradient[OUTPUT * m.units + i] = of_state * shown * output * (1 - output);
        m.memory_gradient[i] = of_memory * forget;
        m.state_gradient[i] = 0;
    }
    memcpy(m.echo_gradient, m.gate_gradient, GATES * sizeof(float) * m.units);
}

struct ho_layer ho_lstm(int units)
{
    static const struct ho_recurrent_kind lstm = { HO_RECURRENT("lstm"), GATES, forward, backward,
                                                   .first_biases[FORGET] = 1 };

    return (struct ho_layer){ &lstm.kind, .units = units };
}
