/// Vectors as wide as the instruction set that a `*.kernel.c` file is being compiled for.
///
/// Arithmetic, comparisons and shifts are the compiler's vector operators, and a cast between
/// vector types keeps the bits. A mask is a `vi32` whose lanes are 0 or -1. Here are the operations
/// that instruction sets disagree on, each with one meaning.
#pragma once

#include "base/common.h"
#include "base/isa.h"

#if defined(ASSAY_KERNEL_AVX512)
#include <immintrin.h>
#define ASSAY_LANES 16
#define ASSAY_KERNEL_ISA ASSAY_ISA_AVX512
#define ASSAY_KERNEL(name) name##_avx512
#elif defined(ASSAY_KERNEL_AVX2)
#include <immintrin.h>
#define ASSAY_LANES 8
#define ASSAY_KERNEL_ISA ASSAY_ISA_AVX2
#define ASSAY_KERNEL(name) name##_avx2
#elif defined(ASSAY_KERNEL_NEON)
#include <arm_neon.h>
#define ASSAY_LANES 4
#define ASSAY_KERNEL_ISA ASSAY_ISA_NEON
#define ASSAY_KERNEL(name) name##_neon
#else
#define ASSAY_LANES 4
#define ASSAY_KERNEL_ISA ASSAY_ISA_PORTABLE
#define ASSAY_KERNEL(name) name##_portable
#endif

/// The widest `ASSAY_LANES`: arrays that every build shares are padded to a multiple of it.
#define ASSAY_MAX_LANES 16

/// One register each: `ASSAY_LANES` 32-bit lanes, or two or four times as many narrow ones.
typedef float vf32 __attribute__((vector_size(4 * ASSAY_LANES)));
typedef int32_t vi32 __attribute__((vector_size(4 * ASSAY_LANES)));
typedef uint32_t vu32 __attribute__((vector_size(4 * ASSAY_LANES)));
typedef int16_t vi16 __attribute__((vector_size(4 * ASSAY_LANES)));
typedef uint16_t vu16 __attribute__((vector_size(4 * ASSAY_LANES)));
typedef uint8_t vu8 __attribute__((vector_size(4 * ASSAY_LANES)));

/// Defines `type_load`, `type_store` (neither needs alignment) and `type_splat`.
#define ASSAY_DEFINE_LANE_ACCESS(type, scalar)                                                     \
    ASSAY_INLINE type type##_load(const void *from) {                                              \
        type lanes;                                                                                \
        memcpy(&lanes, from, sizeof lanes);                                                        \
        return lanes;                                                                              \
    }                                                                                              \
    ASSAY_INLINE void type##_store(void *to, type lanes) {                                         \
        memcpy(to, &lanes, sizeof lanes);                                                          \
    }                                                                                              \
    ASSAY_INLINE type type##_splat(scalar value) {                                                 \
        return value - (type){0}; /* x - 0 keeps the sign of a zero, where x + 0 would not */      \
    }
ASSAY_DEFINE_LANE_ACCESS(vf32, float)
ASSAY_DEFINE_LANE_ACCESS(vi32, int32_t)
ASSAY_DEFINE_LANE_ACCESS(vu32, uint32_t)
ASSAY_DEFINE_LANE_ACCESS(vu16, uint16_t)

/// 0, 1, 2, ...
ASSAY_INLINE vi32 vi32_iota(void) {
    static const int32_t counting[ASSAY_MAX_LANES] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                      8, 9, 10, 11, 12, 13, 14, 15};
    return vi32_load(counting);
}

/// `values[indices[lane]]` in each lane.
ASSAY_INLINE vf32 vf32_gather(const float *values, vi32 indices) {
#if defined(ASSAY_KERNEL_AVX2)
    return _mm256_i32gather_ps(values, (__m256i)indices, sizeof *values);
#else
    vf32 lanes;
    for (int lane = 0; lane < ASSAY_LANES; lane++)
        lanes[lane] = values[indices[lane]];
    return lanes;
#endif
}

/// `mask ? a : b`, lane by lane.
ASSAY_INLINE vi32 vi32_select(vi32 mask, vi32 a, vi32 b) {
    return (mask & a) | (~mask & b);
}

/// `mask ? a : b`, lane by lane.
ASSAY_INLINE vu32 vu32_select(vi32 mask, vu32 a, vu32 b) {
    return (vu32)vi32_select(mask, (vi32)a, (vi32)b);
}

/// `mask ? a : b`, lane by lane.
ASSAY_INLINE vf32 vf32_select(vi32 mask, vf32 a, vf32 b) {
    return (vf32)vi32_select(mask, (vi32)a, (vi32)b);
}

/// One bit per lane of a mask, lane 0 lowest.
ASSAY_INLINE uint32_t vi32_mask_bits(vi32 mask) {
#if defined(ASSAY_KERNEL_AVX512)
    return _mm512_movepi32_mask((__m512i)mask);
#elif defined(ASSAY_KERNEL_AVX2)
    return (uint32_t)_mm256_movemask_ps((__m256)mask);
#elif defined(ASSAY_KERNEL_NEON)
    return vaddvq_u32((uint32x4_t)(mask & (vi32){1, 2, 4, 8}));
#else
    const vi32 bits = mask & (vi32){1, 2, 4, 8};
    return (uint32_t)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

/// The mask with a lane set for each bit, lane 0 lowest.
ASSAY_INLINE vi32 vi32_mask_from_bits(uint32_t bits) {
    return (vi32_splat((int32_t)bits) & (vi32_splat(1) << vi32_iota())) != 0;
}

/// `a < b ? a : b`, so `b` when either is NaN or both are zero.
ASSAY_INLINE vf32 vf32_min(vf32 a, vf32 b) {
#if defined(ASSAY_KERNEL_AVX512)
    return _mm512_min_ps(a, b);
#elif defined(ASSAY_KERNEL_AVX2)
    return _mm256_min_ps(a, b);
#else
    return vf32_select(a < b, a, b);
#endif
}

/// `a > b ? a : b`, so `b` when either is NaN or both are zero.
ASSAY_INLINE vf32 vf32_max(vf32 a, vf32 b) {
#if defined(ASSAY_KERNEL_AVX512)
    return _mm512_max_ps(a, b);
#elif defined(ASSAY_KERNEL_AVX2)
    return _mm256_max_ps(a, b);
#else
    return vf32_select(a > b, a, b);
#endif
}

/// Limits to a range; NaN gives `low`.
ASSAY_INLINE vf32 vf32_clamp(vf32 value, float low, float high) {
    return vf32_min(vf32_max(value, vf32_splat(low)), vf32_splat(high));
}

/// The smaller of each pair.
ASSAY_INLINE vi32 vi32_min(vi32 a, vi32 b) {
#if defined(ASSAY_KERNEL_AVX512)
    return (vi32)_mm512_min_epi32((__m512i)a, (__m512i)b);
#elif defined(ASSAY_KERNEL_AVX2)
    return (vi32)_mm256_min_epi32((__m256i)a, (__m256i)b);
#else
    return vi32_select(a < b, a, b);
#endif
}

/// The larger of each pair.
ASSAY_INLINE vi32 vi32_max(vi32 a, vi32 b) {
#if defined(ASSAY_KERNEL_AVX512)
    return (vi32)_mm512_max_epi32((__m512i)a, (__m512i)b);
#elif defined(ASSAY_KERNEL_AVX2)
    return (vi32)_mm256_max_epi32((__m256i)a, (__m256i)b);
#else
    return vi32_select(a > b, a, b);
#endif
}

/// Clears the sign.
ASSAY_INLINE vf32 vf32_abs(vf32 value) {
    return (vf32)((vi32)value & INT32_MAX);
}

/// The IEEE square root.
ASSAY_INLINE vf32 vf32_sqrt(vf32 value) {
#if defined(ASSAY_KERNEL_AVX512)
    return _mm512_sqrt_ps(value);
#elif defined(ASSAY_KERNEL_AVX2)
    return _mm256_sqrt_ps(value);
#elif defined(ASSAY_KERNEL_NEON)
    return (vf32)vsqrtq_f32((float32x4_t)value);
#else
    for (int lane = 0; lane < ASSAY_LANES; lane++)
        value[lane] = __builtin_sqrtf(value[lane]);
    return value;
#endif
}

/// Converts each integer, rounding to nearest.
ASSAY_INLINE vf32 vf32_from_int(vi32 value) {
    return __builtin_convertvector(value, vf32);
}

/// Rounds toward zero. Only for values known to fit: past that, instruction sets differ.
ASSAY_INLINE vi32 vi32_truncate_in_range(vf32 value) {
    return __builtin_convertvector(value, vi32);
}

/// Rounds toward zero, stopping at the floats nearest the ends of int32. NaN gives the lowest.
ASSAY_INLINE vi32 vi32_truncate(vf32 value) {
    return vi32_truncate_in_range(vf32_clamp(value, -2147483648.0f, 2147483520.0f));
}

/// The IEEE floor.
ASSAY_INLINE vf32 vf32_floor(vf32 value) {
#if defined(ASSAY_KERNEL_AVX512)
    return _mm512_floor_ps(value);
#elif defined(ASSAY_KERNEL_AVX2)
    return _mm256_floor_ps(value);
#elif defined(ASSAY_KERNEL_NEON)
    return (vf32)vrndmq_f32((float32x4_t)value);
#else
    const vi32 has_fraction_bits = vf32_abs(value) < 8388608.0f;
    const vi32 whole = vi32_truncate_in_range((vf32)((vi32)value & has_fraction_bits));
    const vi32 below = whole + (vf32_from_int(whole) > value);
    const vi32 sign = (vi32)value & INT32_MIN;
    return vf32_select(has_fraction_bits, (vf32)((vi32)vf32_from_int(below) | sign), value);
#endif
}
