/// Seeded random numbers (SplitMix64). Seeded scenes store their pixels, so the sequence is fixed.
#pragma once

#include "assay/api.h"

/// Start with `(assay_random){seed}`; any seed will do.
typedef struct assay_random {
    uint64_t state;
} assay_random;

/// Scrambles 64 bits, one to one.
static inline uint64_t assay_random_mix(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebu;
    return bits ^ (bits >> 31);
}

/// The next 64 bits.
static inline uint64_t assay_random_next(assay_random *random) {
    random->state += 0x9e3779b97f4a7c15u;
    return assay_random_mix(random->state);
}

/// A whole number from 0 up to, and not including, `bound`.
static inline uint32_t assay_random_below(assay_random *random, uint32_t bound) {
    return (uint32_t)(((assay_random_next(random) >> 32) * bound) >> 32);
}

/// A number from `low` to `high`.
static inline float assay_random_range(assay_random *random, float low, float high) {
    const float unit = (float)(assay_random_next(random) >> 40) / (float)(1 << 24);
    return low + (high - low) * unit;
}
