#include "core/base/random.h"

#include <Random123/threefry.h>
#include <string.h>

/* The fewest that its authors found to pass BigCrush. */
enum { ROUNDS = 12 };

enum { LONG_INPUT_BYTES = 32 };

uint64_t ho_hash(uint64_t hash, const void *bytes, size_t size)
{
    const unsigned char *at = bytes;

    /* Whole words first, for large files. The shift carries their high bits back down. */
    for (uint64_t word = 0; size >= LONG_INPUT_BYTES; at += sizeof word, size -= sizeof word) {
        memcpy(&word, at, sizeof word);
        hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 32;
    }
    for (; size; size--)
        hash = (hash ^ *at++) * UINT64_C(0x100000001b3);
    return hash;
}

uint64_t ho_hash_text(uint64_t hash, const char *text)
{
    return text ? ho_hash(hash, text, strlen(text) + 1) : hash;
}

struct ho_rng ho_rng(int seed, const char *stream, int entity, int part)
{
    uint32_t name = (uint32_t)ho_hash(HO_HASH_START, stream, strlen(stream));

    return (struct ho_rng){ .key = { (uint32_t)seed, name, (uint32_t)entity, (uint32_t)part } };
}

HO_INLINE threefry4x32_ctr_t draw(const uint32_t key[4], uint32_t low, uint32_t high, int sub)
{
    return threefry4x32_R(ROUNDS, (threefry4x32_ctr_t){ { low, high, (uint32_t)sub, 0 } },
                          (threefry4x32_key_t){ { key[0], key[1], key[2], key[3] } });
}

/* Box and Muller's transform. */
HO_INLINE float normal_from(threefry4x32_ctr_t bits)
{
    float u = ((float)(int)(bits.v[0] >> 1) + 0.5F) * 0x1p-31F;
    float turn = (float)(int)bits.v[1] * (float)(HO_PI * 0x1p-31);

    return sqrtf(-2 * logf(u)) * cosf(turn);
}

static threefry4x32_ctr_t next(struct ho_rng *rng)
{
    uint64_t index = rng->index++;

    return draw(rng->key, (uint32_t)index, (uint32_t)(index >> 32), 0);
}

uint64_t ho_random_bits(struct ho_rng *rng)
{
    threefry4x32_ctr_t bits = next(rng);

    return (uint64_t)bits.v[0] << 32 | bits.v[1];
}

double ho_uniform(struct ho_rng *rng)
{
    return ((double)(ho_random_bits(rng) >> 12) + 0.5) * 0x1p-52;
}

double ho_between(struct ho_rng *rng, double low, double high)
{
    return low + (high - low) * ho_uniform(rng);
}

double ho_exponential(struct ho_rng *rng, double mean)
{
    return -mean * log(ho_uniform(rng));
}

double ho_normal(struct ho_rng *rng)
{
    return normal_from(next(rng));
}

int ho_poisson(struct ho_rng *rng, double mean)
{
    int count = 0;

    while ((mean -= ho_exponential(rng, 1)) > 0)
        count++;
    return count;
}

HO_VECTOR void ho_normal_lanes(const struct ho_rng *rng, int stride, const int sub[HO_LANES],
                               ho_lanes out)
{
    const struct ho_rng r = *rng;
    ho_lanes normal;
    uint32_t low = (uint32_t)r.index, high = (uint32_t)(r.index >> 32);

    /* Not HO_EACH_LANE: OpenMP would keep Threefry's small arrays in memory, one for each lane. */
#pragma GCC unroll 1
    for (int i = 0; i < HO_LANES; i++) {
        uint32_t at = low + (uint32_t)(i * stride);

        normal[i] = normal_from(draw(r.key, at, high + (at < low), sub[i]));
    }
    memcpy(out, normal, sizeof normal);
}
