// Makes shaders, simplifying each instruction as it arrives.
//
// No simplification changes a bit of any result, so the optimizer is no part of the pixel contract.
// A failure is remembered, and reported by raster_builder_finish; until then calls give
// RASTER_NO_VALUE, which is safe to pass back in.
#pragma once

#include "raster/shader.h"

/// The most instructions that a builder holds, dead ones included.
enum {
    RASTER_MAX_INSTRUCTIONS = 1 << 18
};

/// A shader in the making.
typedef struct raster_builder raster_builder;

/// An array of words, with one copy for each lane. Zero is none.
typedef uint32_t raster_scratch;

/// An empty shader, or NULL if there is no memory.
raster_builder *raster_builder_create(raster_stage stage);

/// Frees a builder. Takes NULL.
void raster_builder_destroy(raster_builder *builder);

/// ASSAY_OK, or the failure so far: ASSAY_ERROR_MEMORY or ASSAY_ERROR_LIMIT.
assay_status raster_builder_status(const raster_builder *builder);

/// The number of instructions so far.
uint32_t raster_builder_count(const raster_builder *builder);

/// Forgets all but the first `count` instructions, and the scratch arrays made since.
void raster_builder_rewind(raster_builder *builder, uint32_t count);

/// Whether `value` is a constant, and if so its bits.
bool raster_builder_constant(const raster_builder *builder, raster_value value, uint32_t *bits);

/// Where these words start in the shader's table; they are added unless they are there.
uint32_t raster_builder_table(raster_builder *builder, const uint32_t *words, uint32_t count);

/// A new array, which may be used from here to the end of the shader. Clear it, or store every
/// word, before loading from it. More than RASTER_MAX_SCRATCH_WORDS in all is ASSAY_ERROR_LIMIT.
raster_scratch raster_builder_scratch(raster_builder *builder, uint32_t words);

/// Sets a raster_output.
void raster_builder_output(raster_builder *builder, uint32_t slot, raster_value value);

/// Drops what is dead and makes the shader. The builder is still to be destroyed.
assay_status raster_builder_finish(raster_builder *builder, raster_shader **shader,
                                   assay_error *error);

/// The result of an operation that is a function of its operands alone, by the interpreter's code.
uint32_t raster_compute(raster_op op, const uint32_t operands[3]);

/// The value of an instruction, of which only the op, the immediate and the operands count.
raster_value raster_emit(raster_builder *builder, raster_instruction instruction);

/// A constant with these bits.
raster_value raster_emit_bits(raster_builder *builder, uint32_t bits);

/// A float constant.
raster_value raster_emit_float(raster_builder *builder, float value);

/// A constant truth value.
raster_value raster_emit_truth(raster_builder *builder, bool value);

/// An operation on one value.
raster_value raster_emit_unary(raster_builder *builder, raster_op op, raster_value a);

/// An operation on two values.
raster_value raster_emit_binary(raster_builder *builder, raster_op op, raster_value a,
                                raster_value b);

/// `condition ? a : b`.
raster_value raster_emit_select(raster_builder *builder, raster_value condition, raster_value a,
                                raster_value b);

/// An operation with an immediate and at most one operand: an input, a load or a channel.
raster_value raster_emit_immediate(raster_builder *builder, raster_op op, uint32_t immediate,
                                   raster_value a);

/// Sets every word of an array to zero, in the lanes where the truth value `mask` is true.
void raster_emit_scratch_clear(raster_builder *builder, raster_scratch scratch, raster_value mask);

/// Word `index` of an array, as the clears and stores so far have left it.
raster_value raster_emit_scratch_load(raster_builder *builder, raster_scratch scratch,
                                      raster_value index);

/// Sets word `index` of an array, in the lanes where the truth value `mask` is true.
void raster_emit_scratch_store(raster_builder *builder, raster_scratch scratch, raster_value index,
                               raster_value value, raster_value mask);
