// Compiled shaders, and the wide interpreter that runs one over a batch of lanes.
//
// Once a draw:   raster_shader_prepare computes all that is equal in every lane.
// Once a batch:  fill the registers of the inputs, call raster_shader_run, read the outputs.
//
// A lane's results depend on its own quad alone, never on what else is in the batch. Both calls
// expect the floating-point state of "base/float_state.h".
#pragma once

#include "assay/error.h"
#include "base/isa.h"
#include "raster/ir.h"
#include "raster/sample.h"

/// The shape of a batch.
enum {
    RASTER_LANES = 256,     ///< The most lanes in one.
    RASTER_LANE_GROUP = 16, ///< Lanes run in whole groups; what pads the last may be any bits.
    RASTER_SCRATCH_ALIGNMENT = 64, ///< Bytes.
};

/// The most rounds of loops, all told, that one vertex or fragment may take.
enum {
    RASTER_STEP_LIMIT = 1 << 20
};

/// An immutable stage, which any number of threads may run at once.
typedef struct raster_shader raster_shader;

/// Bytes that RASTER_OP_LOAD reads. They need no alignment.
typedef struct raster_block {
    const void *data;
    size_t size;
} raster_block;

/// Where an input or an output is found.
typedef struct raster_port {
    uint32_t slot; ///< A raster_input or a raster_output.
    uint32_t
        offset; ///< Of its RASTER_LANES lanes, in scalars from the start of the scratch memory.
} raster_port;

/// What the pipeline needs to know of a shader.
typedef struct raster_shader_info {
    const raster_ir *ir;
    uint32_t input_count;
    uint32_t output_count;
    raster_port inputs[RASTER_INPUT_COUNT];       ///< Those that are read, by rising slot.
    raster_port outputs[RASTER_OUTPUT_COUNT];     ///< Those that are written, by rising slot.
    uint64_t inputs_read;                         ///< A bit for each slot below the named ones.
    uint64_t flat_inputs;                         ///< Those of them that are not interpolated.
    uint32_t samplers;                            ///< A bit for each slot that may be looked up.
    uint32_t blocks;                              ///< A bit for each block that is read at all.
    uint32_t lane_blocks;                         ///< Those of them that a run still reads.
    uint32_t lane_block_sizes[RASTER_MAX_BLOCKS]; ///< A run reads no byte of a block past this.
    uint32_t prepared_size;                       ///< Bytes, a multiple of 4.
    uint32_t scratch_size;                        ///< Bytes, a multiple of the alignment.
    bool uses_quads;                              ///< Helper lanes matter.
    bool discards;
    bool writes_depth;
    bool has_loops;
} raster_shader_info;

/// When the arithmetic of a shader is turned into machine code, which gives the same bits. Where
/// the instruction set has no generator or executable memory is forbidden, it never is.
typedef enum raster_generation {
    RASTER_GENERATE_WHEN_HOT, ///< Once the interpreter has spent about what generating costs.
    RASTER_GENERATE_AT_ONCE,
    RASTER_GENERATE_NEVER,
} raster_generation;

enum {
    RASTER_MOST_SPIED = 64
};

/// A lookup that one lane made.
typedef struct raster_spied_lookup {
    uint32_t slot;
    int32_t level, x, y, layer; ///< The texel nearest to it; a level that is implicit counts as 0.
    raster_scalar result[4];
    uint8_t channels; ///< As bits: those of `result` that the shader used.
} raster_spied_lookup;

/// Gathers the first lookups of one lane.
typedef struct raster_spy {
    uint32_t lane, count;
    raster_spied_lookup lookups[RASTER_MOST_SPIED];
} raster_spy;

/// One run of a shader.
typedef struct raster_shader_batch {
    assay_isa isa;
    raster_generation generation;
    /// From 1 to RASTER_LANES. Fragment lanes 4q to 4q + 3 are the pixels (x, y), (x + 1, y),
    /// (x, y + 1) and (x + 1, y + 1) of a quad.
    uint32_t lane_count;
    /// Aligned, and holding the inputs, which the run may overwrite. Nothing else in it matters.
    raster_scalar *scratch;
    const uint32_t *prepared;
    const raster_block *blocks;            ///< By number; only the `lane_blocks` are touched.
    const raster_sampler *const *samplers; ///< By slot; only the `samplers` are touched.
    /// All ones in real lanes and zero in helpers, for whole groups; NULL if all are real. Helpers
    /// run as the others do, but raise no note and cannot report the step limit.
    const raster_scalar *live;
    /// By slot: gains the raster_sample_note of each lookup. NULL if nobody asks.
    uint8_t *notes;
    raster_spy *spy; ///< Most often NULL.
} raster_shader_batch;

/// Frees a shader. Takes NULL. Shaders are made by "raster/builder.h".
void raster_shader_destroy(raster_shader *shader);

/// The facts about a shader; they live as long as it does.
const raster_shader_info *raster_shader_get_info(const raster_shader *shader);

/// Makes a shader whose output i is `values[i]`, none of which may lie inside a loop. It has the
/// same slots for inputs, blocks and samplers, and gives the same bits.
assay_status raster_shader_slice(const raster_shader *shader, const raster_value *values,
                                 uint32_t count, raster_shader **slice, assay_error *error);

/// Fills the `prepared_size` bytes of `prepared` from the blocks, which go by number. The result is
/// plain data. `scratch` is as for a run.
void raster_shader_prepare(const raster_shader *shader, const raster_block *blocks,
                           raster_scalar *scratch, uint32_t *prepared);

/// Whether runs on `isa` have machine code by now.
bool raster_shader_is_generated(const raster_shader *shader, assay_isa isa);

/// Runs a batch. Returns false if a live lane was stopped at RASTER_STEP_LIMIT. Two outputs may
/// share a register, with each other or with an input.
bool raster_shader_run(const raster_shader *shader, const raster_shader_batch *batch);
