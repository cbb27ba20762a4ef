// Machine code for the arithmetic of shaders that are run often. It gives the interpreter's bits.
#pragma once

#include "shader/steps.h"

/// The most bytes that a run sets aside when it has more values than registers.
enum {
    RASTER_SPILL_SIZE = 16 << 10
};

/// The code of a run. `size` is the bytes of a register that count; it is rounded up to a round.
typedef void raster_run_function(raster_scalar *scratch, const uint32_t *prepared, size_t size,
                                 const void *constants, void *spills);

/// The body of a shader, with each run of arithmetic replaced by a RASTER_STEP_GENERATED.
struct raster_generated {
    raster_steps steps;
    uint8_t *memory; ///< Executable: the runs, then their constants.
    size_t size;
    const void *constants;
};

/// The code for `isa`; or NULL if it has no generator, or executable memory cannot be had.
raster_generated *raster_generate(const raster_shader *shader, assay_isa isa);

/// Frees the code. Takes NULL.
void raster_generated_destroy(raster_generated *generated);
