// Runs hand-built shaders over arrays of lanes.
#pragma once

#include "assay/random.h"
#include "raster/builder.h"
#include "support/test.h"

/// The most input and output slots that a test uses.
enum {
    PORTS = 4
};

/// One batch: fill in what the shader reads, and find its outputs here.
typedef struct batch {
    assay_isa isa; ///< 0 is the portable one.
    raster_generation generation;
    uint32_t lane_count; ///< 0 is all.
    raster_scalar inputs[PORTS][RASTER_LANES];
    raster_scalar outputs[PORTS][RASTER_LANES];
    raster_block block;
    const raster_scalar *live;
    const raster_sampler *const *samplers;
    uint8_t notes[RASTER_MAX_SAMPLERS];
} batch;

/// Loops `isa` over the instruction sets that this machine has.
#define FOR_EACH_ISA(isa)                                                                          \
    for (assay_isa isa = ASSAY_ISA_PORTABLE; (isa) < ASSAY_ISA_COUNT; (isa)++)                     \
        if (assay_isa_available(isa))

/// Loops `generation` over the interpreter and generated code.
#define FOR_EACH_GENERATION(generation)                                                            \
    for (raster_generation generation = RASTER_GENERATE_AT_ONCE;                                   \
         (generation) <= RASTER_GENERATE_NEVER; (generation)++)

/// The widest instruction set that this machine has.
assay_isa best_isa(void);

/// A shader of one operation on its inputs.
raster_shader *single_operation(raster_op op);

/// Random bits that are often a special float, or a small number.
uint32_t awkward_bits(assay_random *random);

/// The value of an input slot.
raster_value input(raster_builder *builder, uint32_t slot);

/// Word `index` of block 0.
raster_value uniform(raster_builder *builder, uint32_t index);

/// Sets output 0, makes the shader and destroys the builder.
raster_shader *finish(raster_builder *builder, raster_value output);

/// Prepares and runs a shader, in scratch memory full of junk. Returns what the run returns.
bool run_batch(const raster_shader *shader, batch *lanes);

/// How many instructions of a shader's IR have this op.
uint32_t count_instructions(const raster_shader *shader, raster_op op);

/// How many steps of a shader's body have this raster_op or raster_step_op.
uint32_t count_steps(const raster_shader *shader, int op);
