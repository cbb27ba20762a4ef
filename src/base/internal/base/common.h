/// Small things that nearly every file needs.
#pragma once

#include "assay/error.h"

#include <string.h>

/// The number of elements in an array (not a pointer).
#define ASSAY_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/// These evaluate their arguments twice. For a NaN they give `b`, and `low`.
#define ASSAY_MIN(a, b) ((a) < (b) ? (a) : (b))
#define ASSAY_MAX(a, b) ((a) > (b) ? (a) : (b))
#define ASSAY_CLAMP(value, low, high) ASSAY_MIN(ASSAY_MAX(value, low), high)

#define ASSAY_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define ASSAY_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/// For the small functions of a hot loop, and those that a constant argument specialises.
#define ASSAY_INLINE static inline __attribute__((always_inline))

/// Rounds up to a multiple of `alignment`, a power of two.
static inline size_t assay_align_up(size_t size, size_t alignment) {
    return (size + alignment - 1) & ~(alignment - 1);
}

/// The bits of a float.
static inline uint32_t assay_float_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/// The float with these bits.
static inline float assay_float_from_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}
