/* Random streams. Every draw is a function of (seed, stream, entity, index), by Random123's
 * Threefry, so no draw depends on which others were made, or in what order. */
#pragma once

#include "core/base/vector.h"

#include <stddef.h>
#include <stdint.h>

/* A value: copy it to look ahead, or set `index` to jump. */
struct ho_rng {
    uint32_t key[4];
    uint64_t index;
};

/* `stream` names the purpose; `entity` and `part` say whose draws these are. */
struct ho_rng ho_rng(int seed, const char *stream, int entity, int part);

/* Each of these takes the draw at rng->index and moves on. */
uint64_t ho_random_bits(struct ho_rng *rng);
double ho_uniform(struct ho_rng *rng); /* in (0, 1) */
double ho_between(struct ho_rng *rng, double low, double high);
double ho_exponential(struct ho_rng *rng, double mean);
double ho_normal(struct ho_rng *rng);

/* This takes about `mean` draws. */
int ho_poisson(struct ho_rng *rng, double mean);

/* Standard normal values: lane i has the draw at rng->index + i * stride of sub-stream sub[i]. */
void ho_normal_lanes(const struct ho_rng *rng, int stride, const int sub[HO_LANES], ho_lanes out);

/* Not against attackers. Start from HO_HASH_START and chain calls. */
#define HO_HASH_START UINT64_C(0xcbf29ce484222325)
uint64_t ho_hash(uint64_t hash, const void *bytes, size_t size);

/* With its end, so that "ab", "c" differs from "a", "bc". NULL adds nothing. */
uint64_t ho_hash_text(uint64_t hash, const char *text);
