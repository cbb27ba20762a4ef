// Blocks, branches, switches, jumps and calls.
//
// A jump sets a flag and ends its path. What follows a construct that may have jumped is run as
// one more branch, on no flag being set; the construct that the jump aims at clears its flag.
#include "glsl/lower/lowering.h"

enum {
    MAX_DEPTH = 1024,
    CELLS_PER_WORK = 8, ///< Copying a cell is that much cheaper than running an instruction.
};

size_t fakegl_lower_save(fakegl_lowering *lowering) {
    const size_t start = lowering->saved.count, count = lowering->cells.count;
    if (fakegl_lower_charge(lowering, count / CELLS_PER_WORK) &&
        fakegl_lower_allocated(lowering, ASSAY_EXTEND(&lowering->saved, count) != NULL))
        memcpy(lowering->saved.items + start, lowering->cells.items, count * sizeof(raster_value));
    return start;
}

static raster_value negated(const fakegl_lowering *lowering, raster_value truth) {
    return raster_emit_unary(lowering->builder, RASTER_OP_NOT, truth);
}

bool fakegl_fork_begin(fakegl_lowering *lowering, fakegl_fork *fork, raster_value condition) {
    uint32_t bits;
    *fork = (fakegl_fork){.condition = condition, .reached_before = lowering->reached};
    fork->is_constant = raster_builder_constant(lowering->builder, condition, &bits);
    fork->is_true = bits != 0;
    if (!fork->is_constant) {
        fork->saved = fakegl_lower_save(lowering);
        lowering->reached =
            raster_emit_binary(lowering->builder, RASTER_OP_AND, fork->reached_before, condition);
    }
    return !lowering->has_failed && (!fork->is_constant || fork->is_true);
}

bool fakegl_fork_otherwise(fakegl_lowering *lowering, fakegl_fork *fork) {
    fork->is_in_second_arm = true;
    if (lowering->has_failed || fork->is_constant)
        return !lowering->has_failed && !fork->is_true;
    raster_value *saved = lowering->saved.items + fork->saved;
    for (size_t i = 0; i < lowering->cells.count; i++) {
        const raster_value before = saved[i];
        saved[i] = lowering->cells.items[i];
        lowering->cells.items[i] = before;
    }
    lowering->reached = raster_emit_binary(lowering->builder, RASTER_OP_AND, fork->reached_before,
                                           negated(lowering, fork->condition));
    return true;
}

void fakegl_fork_join(fakegl_lowering *lowering, fakegl_fork *fork) {
    if (!fork->is_in_second_arm)
        fakegl_fork_otherwise(lowering, fork);
    if (lowering->has_failed || fork->is_constant)
        return;
    const raster_value *if_true = lowering->saved.items + fork->saved;
    raster_value *cells = lowering->cells.items;
    const bool may_have_discarded = if_true[FAKEGL_CELL_DISCARDED] != cells[FAKEGL_CELL_DISCARDED];
    for (size_t i = 0; i < lowering->cells.count; i++)
        if (if_true[i] != cells[i])
            cells[i] = raster_emit_select(lowering->builder, fork->condition, if_true[i], cells[i]);
    lowering->saved.count = fork->saved;
    lowering->reached = fork->reached_before;
    if (may_have_discarded)
        lowering->reached = raster_emit_binary(lowering->builder, RASTER_OP_AND, lowering->reached,
                                               negated(lowering, cells[FAKEGL_CELL_DISCARDED]));
}

static void set_flag(fakegl_lowering *lowering, uint32_t cell, bool value) {
    lowering->cells.items[cell] = raster_emit_truth(lowering->builder, value);
}

/// For an arm that only lanes which have not jumped take. They have no result yet either.
static void clear_jumps(fakegl_lowering *lowering) {
    const fakegl_pointer *result = &lowering->exits.result;
    for (uint32_t cell = 0; cell <= FAKEGL_CELL_RETURNED; cell++)
        set_flag(lowering, cell, false);
    for (uint32_t i = 0; i < result->type->scalar_count; i++)
        fakegl_lower_store(lowering, result, i, raster_emit_bits(lowering->builder, 0));
}

static raster_value has_not_jumped(const fakegl_lowering *lowering) {
    raster_value jumped = lowering->cells.items[0];
    for (uint32_t cell = 1; cell <= FAKEGL_CELL_RETURNED; cell++)
        jumped = raster_emit_binary(lowering->builder, RASTER_OP_OR, jumped,
                                    lowering->cells.items[cell]);
    return negated(lowering, jumped);
}

static void store_value(fakegl_lowering *lowering, const fakegl_pointer *pointer, uint32_t id) {
    for (uint32_t i = 0; i < pointer->type->scalar_count; i++)
        fakegl_lower_store(lowering, pointer, i, fakegl_lower_scalar(lowering, id, i));
}

static void run_computation(fakegl_lowering *lowering, fakegl_spirv_instruction words) {
    raster_value *result = fakegl_lower_result(lowering, words[2]);
    if (!result)
        return;
    if (fakegl_spirv_op(words) == SpvOpLoad) {
        fakegl_lower_load(lowering, &lowering->meanings[words[3]].pointer, result);
    } else if (fakegl_spirv_op(words) == SpvOpFunctionCall) {
        fakegl_lower_call(lowering, words[3], words + 4, result);
    } else if (!fakegl_lower_expression(lowering, words, result)) {
        fakegl_glsl_refuse(lowering->linker, "SPIR-V opcode %d is not supported",
                           fakegl_spirv_op(words));
        lowering->has_failed = true;
    }
}

static void run_instruction(fakegl_lowering *lowering, fakegl_spirv_instruction words) {
    switch (fakegl_spirv_op(words)) {
    case SpvOpLabel:
    case SpvOpUndef:      // It counts as a constant.
    case SpvOpPhi: break; // The selection before it has run it.
    case SpvOpVariable:
        lowering->meanings[words[2]].pointer =
            fakegl_lower_variable(lowering, lowering->ids[words[2]].type);
        break;
    case SpvOpAccessChain: fakegl_lower_access(lowering, words); break;
    case SpvOpStore: store_value(lowering, &lowering->meanings[words[1]].pointer, words[2]); break;
    default: run_computation(lowering, words); break;
    }
}

static bool ends_block(fakegl_spirv_instruction words) {
    const SpvOp op = fakegl_spirv_op(words);
    return op >= SpvOpLoopMerge && op <= SpvOpUnreachable && op != SpvOpLabel;
}

fakegl_block_end fakegl_find_block_end(const fakegl_lowering *lowering, uint32_t label) {
    fakegl_spirv_instruction words = lowering->ids[label].definition;
    while (!ends_block(words))
        words = fakegl_spirv_next(words);
    return fakegl_spirv_op(words) <= SpvOpSelectionMerge
               ? (fakegl_block_end){words, fakegl_spirv_next(words)}
               : (fakegl_block_end){NULL, words};
}

void fakegl_lower_block(fakegl_lowering *lowering, uint32_t label) {
    for (fakegl_spirv_instruction words = lowering->ids[label].definition;
         !ends_block(words) && fakegl_lower_charge(lowering, 1); words = fakegl_spirv_next(words))
        run_instruction(lowering, words);
}

/// glslang writes an OpPhi only for && and ||: one arm is empty, and comes from the header.
static void run_phis(fakegl_lowering *lowering, uint32_t header, fakegl_block_end end,
                     const fakegl_fork *fork) {
    const uint32_t merge = end.merge[1];
    const bool is_true_arm_empty = end.terminator[2] == merge;
    for (fakegl_spirv_instruction phi = fakegl_spirv_next(lowering->ids[merge].definition);
         fakegl_spirv_op(phi) == SpvOpPhi; phi = fakegl_spirv_next(phi)) {
        const bool is_true_first = (phi[4] == header) == is_true_arm_empty;
        const uint32_t if_true = phi[is_true_first ? 3 : 5], if_false = phi[is_true_first ? 5 : 3];
        raster_value *result = fakegl_lower_result(lowering, phi[2]);
        if (result && fork->is_constant)
            *result = fakegl_lower_scalar(lowering, fork->is_true ? if_true : if_false, 0);
        else if (result)
            *result = raster_emit_select(lowering->builder, fork->condition,
                                         fakegl_lower_scalar(lowering, if_true, 0),
                                         fakegl_lower_scalar(lowering, if_false, 0));
    }
}

static void run_if(fakegl_lowering *lowering, uint32_t header, fakegl_block_end end) {
    fakegl_fork fork;
    if (fakegl_fork_begin(lowering, &fork, fakegl_lower_scalar(lowering, end.terminator[1], 0)))
        fakegl_lower_path(lowering, end.terminator[2], end.merge[1]);
    if (fakegl_fork_otherwise(lowering, &fork))
        fakegl_lower_path(lowering, end.terminator[3], end.merge[1]);
    fakegl_fork_join(lowering, &fork);
    run_phis(lowering, header, end, &fork);
}

/// The case after `label` in the source, where glslang numbers them; or 0.
static uint32_t next_case(fakegl_block_end end, uint32_t label) {
    uint32_t next = 0;
    for (uint32_t i = 2; i < fakegl_spirv_length(end.terminator); i += 2) {
        const uint32_t candidate = end.terminator[i];
        if (candidate > label && candidate != end.merge[1] && (!next || candidate < next))
            next = candidate;
    }
    return next;
}

/// True where the selector of a switch leads straight to `label`.
static raster_value selects_case(fakegl_lowering *lowering, fakegl_spirv_instruction words,
                                 uint32_t label) {
    raster_builder *builder = lowering->builder;
    const raster_value selector = fakegl_lower_scalar(lowering, words[1], 0);
    const bool is_default = words[2] == label;
    raster_value matches = raster_emit_truth(builder, false);
    fakegl_lower_charge(lowering, fakegl_spirv_length(words) / CELLS_PER_WORK);
    for (uint32_t i = 3; i < fakegl_spirv_length(words); i += 2)
        if ((words[i + 1] == label) != is_default)
            matches = raster_emit_binary(builder, RASTER_OP_OR, matches,
                                         raster_emit_binary(builder, RASTER_OP_INT_EQUAL, selector,
                                                            raster_emit_bits(builder, words[i])));
    return is_default ? negated(lowering, matches) : matches;
}

/// Each case is a branch of its own. Between cases, the flag for `break` says the opposite: that
/// the lane falls through to the next.
static void run_switch(fakegl_lowering *lowering, fakegl_block_end end) {
    const uint32_t outer_break = lowering->exits.break_label;
    lowering->exits.break_label = end.merge[1];
    for (uint32_t label = next_case(end, 0); label && !lowering->has_failed;
         label = next_case(end, label)) {
        const raster_value entering = raster_emit_binary(
            lowering->builder, RASTER_OP_OR, lowering->cells.items[FAKEGL_CELL_BROKE],
            selects_case(lowering, end.terminator, label));
        set_flag(lowering, FAKEGL_CELL_BROKE, false);
        fakegl_fork fork;
        if (fakegl_fork_begin(lowering, &fork, entering)) {
            clear_jumps(lowering);
            fakegl_lower_path(lowering, label, next_case(end, label));
            lowering->cells.items[FAKEGL_CELL_BROKE] = has_not_jumped(lowering);
        }
        fakegl_fork_join(lowering, &fork);
    }
    set_flag(lowering, FAKEGL_CELL_BROKE, false);
    lowering->exits.break_label = outer_break;
}

/// Runs the end of a block, with the construct that it opens. Returns the next label, or 0.
static uint32_t run_block_end(fakegl_lowering *lowering, uint32_t label) {
    const fakegl_block_end end = fakegl_find_block_end(lowering, label);
    if (end.merge && fakegl_spirv_op(end.merge) == SpvOpLoopMerge)
        fakegl_lower_loop(lowering, label, end);
    else if (end.merge && fakegl_spirv_op(end.terminator) == SpvOpSwitch)
        run_switch(lowering, end);
    else if (end.merge)
        run_if(lowering, label, end);
    if (end.merge)
        return end.merge[1];

    switch (fakegl_spirv_op(end.terminator)) {
    case SpvOpBranch: return end.terminator[1];
    case SpvOpKill: set_flag(lowering, FAKEGL_CELL_DISCARDED, true); return 0;
    case SpvOpReturnValue:
        store_value(lowering, &lowering->exits.result, end.terminator[1]);
        set_flag(lowering, FAKEGL_CELL_RETURNED, true);
        return 0;
    case SpvOpReturn: set_flag(lowering, FAKEGL_CELL_RETURNED, true); return 0;
    default: return 0;
    }
}

static void run_path(fakegl_lowering *lowering, uint32_t label, uint32_t stop) {
    while (label && label != stop && !lowering->has_failed) {
        const raster_value goes_on = has_not_jumped(lowering);
        if (goes_on != raster_emit_truth(lowering->builder, true)) {
            fakegl_fork fork;
            if (fakegl_fork_begin(lowering, &fork, goes_on)) {
                clear_jumps(lowering);
                fakegl_lower_path(lowering, label, stop);
            }
            fakegl_fork_join(lowering, &fork);
            return;
        }
        if (label == lowering->exits.break_label || label == lowering->exits.continue_label) {
            const bool breaks = label == lowering->exits.break_label;
            set_flag(lowering, breaks ? FAKEGL_CELL_BROKE : FAKEGL_CELL_CONTINUED, true);
            return;
        }
        fakegl_lower_block(lowering, label);
        label = lowering->has_failed ? 0 : run_block_end(lowering, label);
    }
}

void fakegl_lower_path(fakegl_lowering *lowering, uint32_t label, uint32_t stop) {
    if (++lowering->depth > MAX_DEPTH)
        fakegl_lower_refuse(lowering, "levels of branches, early exits and calls");
    run_path(lowering, label, stop);
    lowering->depth--;
}

/// Binds the parameters, and returns the function's first label.
static uint32_t pass_arguments(fakegl_lowering *lowering, uint32_t function,
                               const uint32_t *arguments) {
    fakegl_spirv_instruction words = fakegl_spirv_next(lowering->ids[function].definition);
    for (; fakegl_spirv_op(words) == SpvOpFunctionParameter; words = fakegl_spirv_next(words)) {
        const uint32_t parameter = words[2], argument = *arguments++;
        if (fakegl_spirv_op(lowering->ids[words[1]].definition) == SpvOpTypePointer) {
            lowering->meanings[parameter].pointer = lowering->meanings[argument].pointer;
            continue;
        }
        raster_value *scalars = fakegl_lower_result(lowering, parameter);
        for (uint32_t i = 0; scalars && i < lowering->ids[parameter].type->scalar_count; i++)
            scalars[i] = fakegl_lower_scalar(lowering, argument, i);
    }
    return words[1];
}

void fakegl_lower_call(fakegl_lowering *lowering, uint32_t function, const uint32_t *arguments,
                       raster_value *result) {
    const fakegl_exits caller = lowering->exits;
    const fakegl_pointer returned = fakegl_lower_variable(lowering, lowering->ids[function].type);
    lowering->exits = (fakegl_exits){.result = returned};
    fakegl_lower_path(lowering, pass_arguments(lowering, function, arguments), 0);
    lowering->exits = caller;
    if (lowering->has_failed)
        return;
    if (result)
        fakegl_lower_load(lowering, &returned, result);
    lowering->cells.count = returned.offset;
    set_flag(lowering, FAKEGL_CELL_RETURNED, false);
}
