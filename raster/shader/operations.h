// What the passes need to know about each operation of the IR.
#pragma once

#include "raster/ir.h"

/// The properties of an operation.
typedef enum raster_op_flag {
    RASTER_FOLDS = 1,      ///< A function of the same lane of its operands, and of nothing else.
    RASTER_COMMUTES = 2,   ///< Its two operands may be swapped.
    RASTER_COMPARES = 4,   ///< Gives a truth value.
    RASTER_STRUCTURAL = 8, ///< Part of a loop: never shared, and never moved.
    RASTER_READS = 16,     ///< Reads memory, so it keeps its place.
    RASTER_WRITES = 32,    ///< Writes memory under a mask, so it keeps its place.
    RASTER_ORDERED = RASTER_READS | RASTER_WRITES,
} raster_op_flag;

/// One row of raster_operations.
typedef struct raster_operation {
    uint8_t operand_count;
    uint8_t cost;  ///< Roughly, in additions.
    uint8_t flags; ///< A set of raster_op_flag.
} raster_operation;

/// By raster_op.
extern const raster_operation raster_operations[RASTER_OP_COUNT];

/// The bits of a true value.
#define RASTER_TRUE UINT32_MAX

/// Whether `op` has a raster_op_flag, or any of several.
static inline bool raster_op_has(raster_op op, raster_op_flag flag) {
    return (raster_operations[op].flags & flag) != 0;
}

/// Whether `op` reads the other lanes of a quad.
static inline bool raster_op_uses_quads(raster_op op) {
    return op == RASTER_OP_SAMPLE || op == RASTER_OP_DERIVATIVE_X || op == RASTER_OP_DERIVATIVE_Y;
}

/// Whether `code[value]` is a clear whose mask is always true.
static inline bool raster_clears_every_lane(const raster_instruction *code, raster_value value) {
    const raster_instruction *mask = &code[code[value].operands[RASTER_MEMORY_MASK]];
    return code[value].op == RASTER_OP_SCRATCH_CLEAR && mask->op == RASTER_OP_CONSTANT &&
           mask->immediate == RASTER_TRUE;
}
