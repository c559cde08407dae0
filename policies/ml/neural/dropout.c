/* A pass takes one draw. Its mask is a hash of that and each value's place, so is not stored. */
#include "policies/ml/neural/layer.h"

#include <assert.h>
#include <string.h>

struct mask {
    float share;
    uint64_t draw;
};

static void prepare(struct ho_stage *stage, struct ho_scope *scope)
{
    stage->own = ho_alloc(scope, sizeof(struct mask));
}

/* MurmurHash3's finaliser, with half of the draw mixed in before each product. */
HO_INLINE uint32_t hash(uint64_t draw, uint32_t place)
{
    uint32_t bits = place + (uint32_t)draw;

    bits = (bits ^ bits >> 16) * 0x85ebca6bU + (uint32_t)(draw >> 32);
    bits = (bits ^ bits >> 13) * 0xc2b2ae35U;
    return bits ^ bits >> 16;
}

HO_VECTOR static void drop(struct mask mask, const float *values, int count, float *out)
{
    uint32_t least = (uint32_t)(mask.share * 0x1p32);
    float scale = 1 / (1 - mask.share);

    if (!least) {
        memcpy(out, values, count * sizeof *out);
        return;
    }
#pragma omp simd
    for (int i = 0; i < count; i++)
        out[i] = values[i] * (hash(mask.draw, (uint32_t)i) >= least ? scale : 0);
}

static void forward(const struct ho_stage *stage, const struct ho_pass *pass)
{
    struct mask *mask = stage->own;

    *mask = pass->noise ? (struct mask){ stage->layer.settings[0], ho_random_bits(pass->noise) }
                        : (struct mask){ 0 };
    drop(*mask, pass->in, pass->rows * ho_shape_size(stage->in), pass->out);
}

static void backward(const struct ho_stage *stage, const struct ho_pass *pass)
{
    const struct mask *mask = stage->own;

    if (pass->in_gradient)
        drop(*mask, pass->out_gradient, pass->rows * ho_shape_size(stage->in), pass->in_gradient);
}

struct ho_layer ho_dropout(double share)
{
    static const struct ho_layer_kind kind = { "dropout", prepare, NULL, forward, backward };

    assert(share >= 0 && (float)share < 1);
    return (struct ho_layer){ &kind, .settings = { (float)share } };
}
