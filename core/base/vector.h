/* Vector maths. Write the plain formula in an HO_EACH_LANE loop inside an HO_VECTOR function:
 * the compiler makes a version for each instruction set, and calls glibc's libmvec for the
 * functions declared here. Loops always cover whole blocks, so a value never depends on which
 * lane it fell in. */
#pragma once

#include <math.h>
#include <stddef.h>

enum { HO_LANES = 16 };

typedef float ho_lanes[HO_LANES];

#define HO_EACH_LANE(i) _Pragma("omp simd") for (int i = 0; (i) < HO_LANES; (i)++)

#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define HO_VECTOR __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#define HO_LIBMVEC __attribute__((simd("notinbranch")))
HO_LIBMVEC float cosf(float);
HO_LIBMVEC float erff(float);
HO_LIBMVEC float expf(float);
HO_LIBMVEC float logf(float);
#else
#define HO_VECTOR
#endif

/* For helpers of HO_VECTOR functions, which must take on the caller's instruction set. */
#define HO_INLINE static inline __attribute__((always_inline))

/* Starts to bring those bytes into the cache. The address need not be valid. */
HO_INLINE void ho_prefetch(const void *first, size_t size)
{
#pragma GCC unroll 16
    for (size_t at = 0; at < size; at += sizeof(ho_lanes))
        __builtin_prefetch((const char *)first + at);
    __builtin_prefetch((const char *)first + size - 1);
}

#define HO_PI 3.14159265358979323846
#define HO_DEG_PER_RAD ((float)(180 / HO_PI))

/* fminf and fmaxf do not vectorise, because of their rules for NaN. */
HO_INLINE float ho_minf(float a, float b)
{
    return a < b ? a : b;
}

HO_INLINE float ho_maxf(float a, float b)
{
    return a > b ? a : b;
}

/* The next three run for every link. Inline Chebyshev fits cost half as much as calls to libmvec,
 * around which every vector register has to be saved. */

union ho_float_bits {
    float value;
    int bits;
};

/* Of a positive, normal number; good to 10^-7, and exactly 0 for 1. */
HO_INLINE float ho_log10f(float x)
{
    const union ho_float_bits root_half = { 0.70710678F };
    union ho_float_bits near_1 = { x };
    int twos = (near_1.bits - root_half.bits) >> 23;

    near_1.bits -= twos * (1 << 23);

    float s = (near_1.value - 1) / (near_1.value + 1), z = s * s;

    return (float)twos * 0.30103F + s * (0.86858907F + z * (0.28946712F + z * 0.17934151F));
}

/* atan2f in degrees, good to 0.0001. */
HO_INLINE float ho_atan2_deg(float y, float x)
{
    float ax = fabsf(x), ay = fabsf(y), t = ho_minf(ax, ay) / ho_maxf(ho_maxf(ax, ay), 1e-9F),
          z = t * t;
    float octant_deg =
        t * (57.295735F +
             z * (-19.094207F +
                  z * (11.38584F +
                       z * (-7.7050585F + z * (4.7627949F + z * (-2.0832992F + z * 0.4382184F))))));
    float quadrant_deg = ay > ax ? 90 - octant_deg : octant_deg;

    return copysignf(x < 0 ? 180 - quadrant_deg : quadrant_deg, y);
}

/* Good to 2 parts in 10^7, and exactly 1 for 0. NaN and all below -300 dB give 0, so that no
 * product is subnormal, which is slow. */
HO_INLINE float ho_from_db(float db)
{
    /* Adding this rounds to a whole number, and leaves it, biased as an exponent, in the low bits.
     */
    const float rounder = 0x1.8p23F + 127;
    float twos = db > -300 ? ho_minf(db * 0.33219281F, 127) : -127;
    union ho_float_bits whole = { twos + rounder };
    float x = twos - (whole.value - rounder);

    whole.bits = (int)((unsigned)whole.bits << 23);
    return whole.value *
           (1 +
            x * (0.69314707F +
                 x * (0.24022349F + x * (0.055505518F + x * (0.0096663685F + x * 0.0013326649F)))));
}

HO_INLINE float ho_to_db(float ratio)
{
    return ratio > 0 ? 10 * ho_log10f(ho_maxf(ratio, 1e-30F)) : -INFINITY;
}

HO_INLINE float ho_addf(float a, float b)
{
    return a + b;
}

/* Folds the lanes in halves: a fixed order, which the compiler may therefore vectorise. */
HO_INLINE float ho_lanes_fold(const ho_lanes lanes, float (*combine)(float, float))
{
    float half[8], quarter[4];

#pragma omp simd
    for (int i = 0; i < 8; i++)
        half[i] = combine(lanes[i], lanes[i + 8]);
#pragma omp simd
    for (int i = 0; i < 4; i++)
        quarter[i] = combine(half[i], half[i + 4]);
    return combine(combine(quarter[0], quarter[2]), combine(quarter[1], quarter[3]));
}
