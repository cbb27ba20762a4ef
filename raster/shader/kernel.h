// What the kernels of the interpreter share: how a step reaches its registers.
#pragma once

#include "raster/gather.h"
#include "shader/steps.h"

/// Runs a step and returns the next, or NULL at the end.
typedef const raster_step *raster_handler(raster_machine *machine, const raster_step *step);

/// The steps of memory.kernel.c and control.kernel.c, with their handlers.
#define RASTER_FOR_EACH_OUTSIDE_STEP(X)                                                            \
    X(RASTER_OP_LOAD, raster_run_load)                                                             \
    X(RASTER_OP_TABLE, raster_run_table)                                                           \
    X(RASTER_OP_SCRATCH_LOAD, raster_run_scratch_load)                                             \
    X(RASTER_OP_SCRATCH_STORE, raster_run_scratch_store)                                           \
    X(RASTER_OP_SCRATCH_CLEAR, raster_run_scratch_clear)                                           \
    X(RASTER_STEP_SKIP_IF_NONE, raster_run_skip_if_none)                                           \
    X(RASTER_STEP_SKIP_IF_ALL, raster_run_skip_if_all)                                             \
    X(RASTER_STEP_RUNNING, raster_run_running)                                                     \
    X(RASTER_STEP_ENTER, raster_run_enter)                                                         \
    X(RASTER_STEP_ROUND, raster_run_round)                                                         \
    X(RASTER_STEP_LEAVE, raster_run_leave)                                                         \
    X(RASTER_STEP_CAPTURE, raster_run_capture)                                                     \
    X(RASTER_STEP_EXIT, raster_run_exit)                                                           \
    X(RASTER_STEP_REGROUP, raster_run_regroup)
#define RASTER_DECLARE_HANDLER(op, name) raster_handler ASSAY_KERNEL(name);
RASTER_FOR_EACH_OUTSIDE_STEP(RASTER_DECLARE_HANDLER)

/// The vectors in a group of lanes.
enum {
    GROUP_VECTORS = RASTER_LANE_GROUP / ASSAY_LANES
};

/// A walk over the vectors of an operand.
typedef struct cursor {
    vu32 *at;
    size_t stride;
} cursor;

/// The vectors of a register.
ASSAY_INLINE vu32 *vectors_of(const raster_machine *machine, raster_register place) {
    return (vu32 *)(machine->scratch + place);
}

/// The start of a walk over an operand.
ASSAY_INLINE cursor operand(const raster_machine *machine, const raster_step *step, int index) {
    return (cursor){vectors_of(machine, step->operands[index]), step->strides[index]};
}

/// The next vector of a walk.
ASSAY_INLINE vu32 take(cursor *from) {
    const vu32 lanes = *from->at;
    from->at += from->stride;
    return lanes;
}

/// How many vectors of a register count.
ASSAY_INLINE size_t vector_count(const raster_machine *machine, bool is_wide) {
    return is_wide ? machine->lane_count / ASSAY_LANES : 1;
}

/// Whether any lane of a truth value is true.
ASSAY_INLINE bool is_any(vu32 truths) {
    return vi32_mask_bits((vi32)truths) != 0;
}

/// Sets a whole narrow register.
ASSAY_INLINE void fill_narrow(vu32 *result, vu32 lanes) {
    RASTER_UNROLL
    for (int i = 0; i < RASTER_ROUND_VECTORS; i++)
        result[i] = lanes;
}

/// Sets every lane of a step's result, and returns the next step.
ASSAY_INLINE const raster_step *fill(raster_machine *machine, const raster_step *step,
                                     uint32_t bits) {
    vu32 *result = vectors_of(machine, step->result);
    if (!step->is_wide) {
        fill_narrow(result, vu32_splat(bits));
        return step + 1;
    }
    const size_t count = vector_count(machine, true);
    for (size_t i = 0; i < count; i++)
        result[i] = vu32_splat(bits);
    return step + 1;
}
