/* The weights are an inputs x units matrix for each tap, the present's first, and then the biases.
 * A tap is one product, of the earlier steps into the later, so the zeros in front cost nothing. */
#include "policies/ml/neural/layer.h"
#include "policies/ml/neural/matrix.h"

#include <assert.h>
#include <string.h>

enum { TAPS, DILATION };

static int taps_of(const struct ho_stage *stage)
{
    return (int)stage->layer.settings[TAPS];
}

/* Where a tap's weights start; after the last come the biases. */
static int tap_at(const struct ho_stage *stage, int tap)
{
    return tap * stage->in.channels * stage->out.channels;
}

/* How many lines of the batch's matrix a tap reaches back. */
static int lag_of(const struct ho_stage *stage, const struct ho_pass *pass, int tap)
{
    return tap * (int)stage->layer.settings[DILATION] * pass->rows;
}

static void prepare(struct ho_stage *stage, struct ho_scope *scope)
{
    stage->out.channels = stage->layer.units;
    stage->weight_count = tap_at(stage, taps_of(stage)) + stage->layer.units;
}

static void initialise(const struct ho_stage *stage, float *weights, struct ho_rng *rng)
{
    ho_glorot(weights, taps_of(stage), stage->in.channels, stage->out.channels, rng);
}

static void forward(const struct ho_stage *stage, const struct ho_pass *pass)
{
    int lines = pass->rows * stage->in.steps, inputs = stage->in.channels,
        units = stage->out.channels;

    ho_repeat_row(pass->weights + tap_at(stage, taps_of(stage)), lines, units, pass->out);
    for (int tap = 0; tap < taps_of(stage) && lag_of(stage, pass, tap) < lines; tap++) {
        int lag = lag_of(stage, pass, tap);

        ho_multiply(stage->blas, ho_matrix(pass->in, lines - lag, inputs),
                    ho_matrix(pass->weights + tap_at(stage, tap), inputs, units), 1,
                    pass->out + lag * units, units);
    }
}

static void backward(const struct ho_stage *stage, const struct ho_pass *pass)
{
    int lines = pass->rows * stage->in.steps, inputs = stage->in.channels,
        units = stage->out.channels, biases = tap_at(stage, taps_of(stage)), tap = 0;

    for (; tap < taps_of(stage) && lag_of(stage, pass, tap) < lines; tap++) {
        int lag = lag_of(stage, pass, tap), at = tap_at(stage, tap);
        struct ho_matrix gradient = ho_matrix(pass->out_gradient + lag * units, lines - lag, units);

        ho_multiply(stage->blas, ho_transposed(ho_matrix(pass->in, lines - lag, inputs)), gradient,
                    0, pass->weight_gradient + at, units);
        if (pass->in_gradient)
            ho_multiply(stage->blas, gradient,
                        ho_transposed(ho_matrix(pass->weights + at, inputs, units)), tap ? 1 : 0,
                        pass->in_gradient, inputs);
    }
    /* The other taps see only zeros. */
    memset(pass->weight_gradient + tap_at(stage, tap), 0,
           (biases - tap_at(stage, tap)) * sizeof(float));
    ho_sum_rows(pass->out_gradient, lines, units, pass->weight_gradient + biases);
}

struct ho_layer ho_convolution(int units, int taps, int dilation)
{
    static const struct ho_layer_kind kind = { "convolution", prepare, initialise, forward,
                                               backward };

    assert(taps > 0 && dilation > 0);
    return (struct ho_layer){ &kind, units,
                              .settings = { [TAPS] = (float)taps, [DILATION] = (float)dilation } };
}
