/// The instruction sets that kernels are built for. The choice changes speed, never a result.
#pragma once

#include "assay/error.h"

/// An instruction set. Zero asks for the one that the environment or the machine suggests.
typedef enum assay_isa {
    ASSAY_ISA_AUTO = 0,
    ASSAY_ISA_PORTABLE,
    ASSAY_ISA_AVX2,
    ASSAY_ISA_AVX512,
    ASSAY_ISA_NEON,
    ASSAY_ISA_COUNT,
} assay_isa;

/// Whether this machine can run `isa`.
ASSAY_API bool assay_isa_available(assay_isa isa);

/// The name that the variable `ASSAY_ISA` takes, such as "avx2".
ASSAY_API const char *assay_isa_name(assay_isa isa);

/// Resolves `wanted`: for `ASSAY_ISA_AUTO`, the variable `ASSAY_ISA` or else the widest available.
/// An unknown or unavailable choice is an error.
ASSAY_API assay_status assay_isa_choose(assay_isa wanted, assay_isa *chosen, assay_error *error);
