/// Reaching the builds of a kernel. A `*.kernel.c` file exports a table of functions:
///
///     const raster_kernels ASSAY_KERNEL(raster_kernels) = {...};   // in the kernel file
///     ASSAY_DECLARE_KERNELS(const raster_kernels, raster_kernels); // in a header
///     kernels = ASSAY_KERNELS_FOR(raster_kernels, isa);            // a pointer, at start-up
#pragma once

#include "assay/isa.h"

#if defined(__x86_64__)
#define ASSAY_DECLARE_KERNELS(type, name) extern type name##_portable, name##_avx2, name##_avx512
#define ASSAY_KERNELS_FOR(name, isa)                                                               \
    ((isa) == ASSAY_ISA_AVX512 ? &name##_avx512                                                    \
     : (isa) == ASSAY_ISA_AVX2 ? &name##_avx2                                                      \
                               : &name##_portable)
#else
#define ASSAY_DECLARE_KERNELS(type, name) extern type name##_portable, name##_neon
#define ASSAY_KERNELS_FOR(name, isa) ((isa) == ASSAY_ISA_NEON ? &name##_neon : &name##_portable)
#endif
