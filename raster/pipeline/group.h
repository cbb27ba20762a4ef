/// Vectors of one group, or one quad: four lanes on every instruction set.
#pragma once

#include "base/common.h"

/// A cast between those of one size keeps the bits.
typedef float raster_float4 __attribute__((vector_size(16)));
typedef int32_t raster_int4 __attribute__((vector_size(16)));
typedef uint32_t raster_uint4 __attribute__((vector_size(16)));
typedef double raster_double4 __attribute__((vector_size(32)));

/// Needs no alignment.
ASSAY_INLINE raster_int4 raster_int4_load(const void *from) {
    raster_int4 lanes;
    memcpy(&lanes, from, sizeof lanes);
    return lanes;
}

/// Needs no alignment.
ASSAY_INLINE void raster_int4_store(void *to, raster_int4 lanes) {
    memcpy(to, &lanes, sizeof lanes);
}

/// The first halves of `a` and `b`.
ASSAY_INLINE raster_int4 raster_int4_low_halves(raster_int4 a, raster_int4 b) {
    return __builtin_shufflevector(a, b, 0, 1, 4, 5);
}

/// The second halves of `a` and `b`.
ASSAY_INLINE raster_int4 raster_int4_high_halves(raster_int4 a, raster_int4 b) {
    return __builtin_shufflevector(a, b, 2, 3, 6, 7);
}

/// Whether any bit is set.
ASSAY_INLINE bool raster_int4_any(raster_int4 lanes) {
    uint64_t halves[2];
    memcpy(halves, &lanes, sizeof halves);
    return (halves[0] | halves[1]) != 0;
}
