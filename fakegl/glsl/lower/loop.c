// Loops. Each is run as `if (test) do { body; step } while (test)`, so that its body needs no
// selects: unrolled if every test folds and the result is small, and otherwise as a loop of the IR.
#include "glsl/lower/lowering.h"

enum {
    MAX_UNROLLED_ROUNDS = 256,
    MAX_UNROLLED_INSTRUCTIONS = 2048,
};

/// The labels of a loop.
typedef struct loop {
    uint32_t header, merge;
    uint32_t first; ///< The block after the header.
    uint32_t test;  ///< Ends in the condition of a `for` or a `while`; or 0.
    uint32_t body;
    uint32_t step;      ///< Where `continue` goes.
    uint32_t step_test; ///< Ends in the condition of a `do`; or 0.
} loop;

/// The block, from `label` on and before `stop`, that ends in a branch which opens no construct.
static uint32_t find_test(const fakegl_lowering *lowering, uint32_t label, uint32_t stop,
                          uint32_t merge) {
    while (label != stop && label != merge) {
        const fakegl_block_end end = fakegl_find_block_end(lowering, label);
        const SpvOp op = fakegl_spirv_op(end.terminator);
        if (!end.merge && op != SpvOpBranch)
            return op == SpvOpBranchConditional ? label : 0;
        label = end.merge ? end.merge[1] : end.terminator[1];
    }
    return 0;
}

/// Runs from `start` to the end of `test`, and gives its condition.
static raster_value run_test(fakegl_lowering *lowering, uint32_t start, uint32_t test) {
    if (!test)
        return raster_emit_truth(lowering->builder, true);
    fakegl_lower_path(lowering, start, test);
    fakegl_lower_block(lowering, test);
    return fakegl_lower_scalar(lowering, fakegl_find_block_end(lowering, test).terminator[1], 0);
}

static void clear_flag(fakegl_lowering *lowering, uint32_t cell) {
    lowering->cells.items[cell] = raster_emit_truth(lowering->builder, false);
}

/// Runs the body, and gives the lanes that jump out of the loop.
static raster_value run_body(fakegl_lowering *lowering, const loop *labels) {
    const fakegl_exits outer = lowering->exits;
    lowering->exits.break_label = labels->merge;
    lowering->exits.continue_label = labels->step;
    fakegl_lower_path(lowering, labels->body, labels->step);
    lowering->exits = outer;

    const raster_value *cells = lowering->cells.items;
    const raster_value jumped = raster_emit_binary(
        lowering->builder, RASTER_OP_OR, cells[FAKEGL_CELL_BROKE], cells[FAKEGL_CELL_RETURNED]);
    clear_flag(lowering, FAKEGL_CELL_BROKE);
    clear_flag(lowering, FAKEGL_CELL_CONTINUED);
    return jumped;
}

/// Runs what lies between two rounds, and gives the lanes that want another.
static raster_value run_step(fakegl_lowering *lowering, const loop *labels) {
    if (labels->step_test)
        return run_test(lowering, labels->step, labels->step_test);
    fakegl_lower_path(lowering, labels->step, labels->header);
    return run_test(lowering, labels->first, labels->test);
}

static bool is_truth(const fakegl_lowering *lowering, raster_value value, bool truth) {
    return value == raster_emit_truth(lowering->builder, truth);
}

static bool run_rounds(fakegl_lowering *lowering, const loop *labels) {
    const uint32_t budget = raster_builder_count(lowering->builder) + MAX_UNROLLED_INSTRUCTIONS;
    for (uint32_t round = 0; round < MAX_UNROLLED_ROUNDS && !lowering->has_failed; round++) {
        const raster_value jumped = run_body(lowering, labels);
        if (!is_truth(lowering, jumped, false))
            return is_truth(lowering, jumped, true);
        const raster_value continuing = run_step(lowering, labels);
        if (!is_truth(lowering, continuing, true))
            return is_truth(lowering, continuing, false);
        if (raster_builder_count(lowering->builder) > budget)
            break;
    }
    return false;
}

/// Unrolls the loop, or leaves all as it was. One failure is final, so that nested loops are not
/// tried a number of times that grows exponentially.
static bool try_unrolling(fakegl_lowering *lowering, const loop *labels) {
    if (lowering->meanings[labels->header].resists_unrolling)
        return false;
    const uint32_t count = raster_builder_count(lowering->builder);
    const raster_value reached = lowering->reached;
    const size_t saved = fakegl_lower_save(lowering);
    const bool is_unrolled = run_rounds(lowering, labels) || lowering->has_failed;
    if (!is_unrolled) {
        memcpy(lowering->cells.items, lowering->saved.items + saved,
               lowering->cells.count * sizeof(raster_value));
        raster_builder_rewind(lowering->builder, count);
        lowering->reached = reached;
        lowering->meanings[labels->header].resists_unrolling = true;
    }
    lowering->saved.count = saved;
    return is_unrolled;
}

/// Gives the cells that a pointer can reach a PHI each, unless they have one.
static void add_phis(fakegl_lowering *lowering, raster_value ir_loop,
                     const fakegl_pointer *pointer) {
    if (!pointer->type || pointer->space != FAKEGL_SPACE_CELLS)
        return;
    const uint32_t count = pointer->reach + pointer->type->scalar_count;
    raster_value *cells = lowering->cells.items + pointer->offset;
    fakegl_lower_charge(lowering, count);
    for (uint32_t i = 0; i < count; i++)
        if (cells[i] < ir_loop)
            cells[i] = raster_emit_binary(lowering->builder, RASTER_OP_PHI, ir_loop, cells[i]);
}

static void add_phis_for_variable(fakegl_lowering *lowering, raster_value ir_loop, uint32_t id) {
    add_phis(lowering, ir_loop,
             &lowering->meanings[fakegl_spirv_root(lowering->module, id)].pointer);
}

/// Gives a PHI to every cell that the loop may write. Its blocks lie between header and merge.
static void add_all_phis(fakegl_lowering *lowering, raster_value ir_loop, const loop *labels) {
    const fakegl_spirv_module *module = lowering->module;
    bool has_call = false;
    for (fakegl_spirv_instruction words = lowering->ids[labels->header].definition;
         words < lowering->ids[labels->merge].definition; words = fakegl_spirv_next(words)) {
        const bool is_call = fakegl_spirv_op(words) == SpvOpFunctionCall;
        for (uint32_t i = 4; is_call && i < fakegl_spirv_length(words); i++)
            add_phis_for_variable(lowering, ir_loop, words[i]);
        if (fakegl_spirv_written_pointer(words))
            add_phis_for_variable(lowering, ir_loop, fakegl_spirv_written_pointer(words));
        if (fakegl_spirv_op(words) == SpvOpReturnValue)
            add_phis(lowering, ir_loop, &lowering->exits.result);
        has_call |= is_call;
    }
    for (uint32_t i = 0; has_call && i < module->global_count; i++)
        if (lowering->ids[module->globals[i]].is_written_by_callee)
            add_phis_for_variable(lowering, ir_loop, module->globals[i]);
}

/// Copies of the cells, as places in `saved`.
typedef struct round_states {
    size_t before_loop, at_start, after_body;
} round_states;

/// Closes the loop: a lane that jumped out leaves with its cells as they were after the body.
static void close_loop(fakegl_lowering *lowering, raster_value ir_loop, round_states states,
                       raster_value jumped, raster_value continuing) {
    raster_builder *builder = lowering->builder;
    const raster_value *initial = lowering->saved.items + states.before_loop;
    const raster_value *phis = lowering->saved.items + states.at_start;
    raster_value *final = lowering->saved.items + states.after_body;
    raster_value *cells = lowering->cells.items;
    for (size_t i = 0; i < lowering->cells.count; i++)
        final[i] = raster_emit_select(builder, jumped, final[i], cells[i]);
    for (size_t i = 0; i < lowering->cells.count; i++) {
        const bool is_unchanged = final[i] == phis[i] && cells[i] == phis[i];
        if (phis[i] != initial[i])
            raster_emit_binary(builder, RASTER_OP_NEXT, phis[i], cells[i]);
        cells[i] = is_unchanged ? initial[i]
                                : raster_emit_binary(builder, RASTER_OP_RESULT, ir_loop, final[i]);
    }
    raster_emit_binary(builder, RASTER_OP_REPEAT, ir_loop, continuing);

    // A lane that was discarded before does not enter, so its results are zero.
    cells[FAKEGL_CELL_DISCARDED] = raster_emit_binary(
        builder, RASTER_OP_OR, initial[FAKEGL_CELL_DISCARDED], cells[FAKEGL_CELL_DISCARDED]);
}

static raster_value and_not(const fakegl_lowering *lowering, raster_value a, raster_value b) {
    return raster_emit_binary(lowering->builder, RASTER_OP_AND, a,
                              raster_emit_unary(lowering->builder, RASTER_OP_NOT, b));
}

static void emit_loop(fakegl_lowering *lowering, const loop *labels) {
    const raster_value reached = lowering->reached;
    const raster_value ir_loop = raster_emit_unary(lowering->builder, RASTER_OP_LOOP, reached);
    round_states states = {.before_loop = fakegl_lower_save(lowering)};
    add_all_phis(lowering, ir_loop, labels);
    states.at_start = fakegl_lower_save(lowering);

    // The interpreter knows which lanes are in the loop.
    lowering->reached = raster_emit_truth(lowering->builder, true);
    const raster_value jumped = run_body(lowering, labels);
    states.after_body = fakegl_lower_save(lowering);
    clear_flag(lowering, FAKEGL_CELL_RETURNED);
    lowering->reached = and_not(lowering, lowering->reached, jumped);
    raster_value continuing = and_not(lowering, run_step(lowering, labels), jumped);
    continuing = and_not(lowering, continuing, lowering->cells.items[FAKEGL_CELL_DISCARDED]);

    if (!lowering->has_failed)
        close_loop(lowering, ir_loop, states, jumped, continuing);
    lowering->saved.count = states.before_loop;
    lowering->reached = and_not(lowering, reached, lowering->cells.items[FAKEGL_CELL_DISCARDED]);
}

void fakegl_lower_loop(fakegl_lowering *lowering, uint32_t label, fakegl_block_end header) {
    loop labels = {label, header.merge[1], header.terminator[1], .step = header.merge[2]};
    labels.test = find_test(lowering, labels.first, labels.step, labels.merge);
    labels.step_test = find_test(lowering, labels.step, labels.header, labels.merge);
    labels.body =
        labels.test ? fakegl_find_block_end(lowering, labels.test).terminator[2] : labels.first;

    fakegl_fork fork;
    if (fakegl_fork_begin(lowering, &fork, run_test(lowering, labels.first, labels.test)) &&
        !try_unrolling(lowering, &labels))
        emit_loop(lowering, &labels);
    fakegl_fork_join(lowering, &fork);
}
