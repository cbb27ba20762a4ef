// The inside of the builder, and the passes that lead from it to an optimized raster_ir.
#pragma once

#include "base/memory.h"
#include "raster/builder.h"
#include "shader/operations.h"

struct raster_builder {
    raster_stage stage;
    assay_status status;
    ASSAY_ARRAY(raster_instruction) code;
    ASSAY_ARRAY(uint32_t) table;
    raster_value outputs[RASTER_OUTPUT_COUNT];
    uint64_t scratch_words; ///< Of all arrays, dead ones included.

    /// An open-addressed set of the instructions, by content. It may hold rewound ones too.
    raster_value *buckets;
    uint32_t bucket_count;
    uint32_t buckets_used;

    uint32_t rewrite_depth; ///< Rules emit instructions, which run rules.
};

/// A simpler value with the same bits as `instruction`, or RASTER_NO_VALUE.
raster_value raster_simplify(raster_builder *builder, const raster_instruction *instruction);

/// The part of raster_simplify that deals with RASTER_OP_SELECT.
raster_value raster_simplify_select(raster_builder *builder, raster_value condition,
                                    raster_value if_true, raster_value if_false);

/// Copies the live part of `source`, moving out of each loop what does not change in it. A loop
/// that no output needs may still never end: `keep_loops` says whether that has to show.
assay_status raster_ir_compact(const raster_ir *source, bool keep_loops, raster_ir *compact);

/// Frees what raster_ir_compact made.
void raster_ir_free(raster_ir *ir);

/// Compacts `source` and compiles it for the interpreter.
assay_status raster_shader_create(const raster_ir *source, bool keep_loops, raster_shader **shader,
                                  assay_error *error);

/// A copy of the instruction that defines `value`; emitting moves the original.
static inline raster_instruction raster_definition(const raster_builder *builder,
                                                   raster_value value) {
    return builder->code.items[value];
}

/// Whether `value` is the constant with these bits.
static inline bool raster_is_constant(const raster_builder *builder, raster_value value,
                                      uint32_t bits) {
    const raster_instruction *instruction = &builder->code.items[value];
    return instruction->op == RASTER_OP_CONSTANT && instruction->immediate == bits;
}

/// Whether `value` is defined as NOT `other`.
static inline bool raster_is_negation(const raster_builder *builder, raster_value value,
                                      raster_value other) {
    const raster_instruction *instruction = &builder->code.items[value];
    return instruction->op == RASTER_OP_NOT && instruction->operands[0] == other;
}
