// The passes that turn an optimized raster_ir into steps.
#pragma once

#include "shader/steps.h"

/// A condition that must hold in some lane: 2 * value for "is true", plus 1 for "is false".
typedef uint32_t raster_literal;

/// More conditions than this are seldom worth testing.
enum {
    RASTER_GUARD_CAPACITY = 8
};

/// Conditions, in rising order, without any one of which nothing needs an instruction's value.
typedef struct raster_guard {
    uint32_t count;
    raster_literal literals[RASTER_GUARD_CAPACITY];
} raster_guard;

/// What the passes know about a value, or about a variable that they added.
typedef struct raster_variable {
    bool is_wide;
    raster_value loop; ///< The innermost loop around its instruction.
    raster_guard guard;
} raster_variable;

/// A shader on its way to the interpreter. Until the end, its ports hold variables.
typedef struct raster_schedule {
    raster_shader *shader;
    ASSAY_ARRAY(raster_variable) variables; ///< The values of the IR come first.
    bool is_out_of_memory;
} raster_schedule;

/// Fills in the variables that are values: where they lie, which are wide, and their guards.
void raster_analyze(raster_schedule *schedule);

/// Whether a guard has a literal.
bool raster_guard_has(const raster_guard *guard, raster_literal literal);

/// Writes the prologue, the body, the ports and `prepared_size`.
void raster_emit_steps(raster_schedule *schedule);

/// Moves the narrow steps of the body ahead of the wide ones around them, which then form runs.
void raster_hoist_narrow_steps(raster_schedule *schedule);

/// Joins steps of the body whose results have one use.
void raster_fuse_steps(raster_schedule *schedule);

/// Turns variables into registers and labels into distances, and sets `scratch_size`.
void raster_allocate_registers(raster_schedule *schedule);
