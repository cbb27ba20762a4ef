// Loops. Each is run as `if (test) do { body; step } while (test)`, so that its body needs no
// selects: unrolled if every test folds and the result is small, and otherwise as a loop of the IR.
#include "glsl/lower/lowering.h"

enum {
    MAX_UNROLLED_ROUNDS = 256,
    MAX_UNROLLED_INSTRUCTIONS = 2048,
    MAX_UNROLLING_WORK = 1 << 18, ///< Rounds that fold to nothing still take time.
    MAX_COUNTERS_TRIED = 32,
};

static raster_value run_test(glsl_lowering *lowering, const glsl_statement *loop) {
    return loop->expression ? glsl_scalar_value(lowering, loop->expression)
                            : raster_emit_truth(lowering->builder, true);
}

static uint32_t step_length(const glsl_statement *loop) {
    const bool has_step = loop->step && loop->step->has_effects;
    return glsl_expression_length(has_step ? loop->step : NULL) +
           glsl_expression_length(loop->expression);
}

/// Runs the body, and gives the lanes that jump out of the loop. A short step counts with it.
static raster_value run_body(glsl_lowering *lowering, const glsl_statement *loop) {
    glsl_arithmetic *arithmetic = lowering->arithmetic;
    glsl_run_scope(lowering, loop->body);
    glsl_tally_begin_stretch(lowering, step_length(loop));
    const raster_value *flags = lowering->cells.items;
    const raster_value jumped = BINARY(OR, flags[GLSL_BROKE], flags[GLSL_RETURNED]);
    glsl_set_flag(lowering, GLSL_BROKE, false);
    glsl_set_flag(lowering, GLSL_CONTINUED, false);
    return jumped;
}

/// Runs what lies between two rounds, and gives the lanes that want another.
static raster_value run_step(glsl_lowering *lowering, const glsl_statement *loop) {
    const glsl_tally tally = lowering->tally;
    glsl_run_expression(lowering, loop->step);
    const raster_value wants_another = run_test(lowering, loop);
    glsl_tally_end_stretch(lowering, step_length(loop), &tally);
    return wants_another;
}

static bool run_rounds(glsl_lowering *lowering, const glsl_statement *loop) {
    const uint32_t budget = raster_builder_count(lowering->builder) + MAX_UNROLLED_INSTRUCTIONS;
    const uint64_t most_work = lowering->job->work + MAX_UNROLLING_WORK;
    for (uint32_t round = 0; round < MAX_UNROLLED_ROUNDS; round++) {
        const raster_value jumped = run_body(lowering, loop);
        if (!loop->repeats || !glsl_is_known(lowering, jumped, false))
            return !loop->repeats || glsl_is_known(lowering, jumped, true);
        const raster_value continuing = run_step(lowering, loop);
        if (!glsl_is_known(lowering, continuing, true))
            return glsl_is_known(lowering, continuing, false);
        if (raster_builder_count(lowering->builder) > budget || lowering->job->work > most_work)
            break;
    }
    return false;
}

/// Unrolls the loop, or leaves all as it was. One failure is final, so that nested loops are not
/// tried a number of times that grows exponentially.
static bool try_unrolling(glsl_lowering *lowering, const glsl_statement *loop) {
    if (lowering->resists_unrolling[loop->loop_index])
        return false;
    const uint32_t count = raster_builder_count(lowering->builder);
    const glsl_lanes lanes = lowering->lanes;
    const glsl_tally tally = lowering->tally;
    const size_t saved = glsl_save_cells(lowering);
    const bool is_unrolled = run_rounds(lowering, loop);
    if (!is_unrolled) {
        memcpy(lowering->cells.items, lowering->saved.items + saved,
               lowering->cells.count * sizeof(raster_value));
        raster_builder_rewind(lowering->builder, count);
        lowering->lanes = lanes;
        lowering->tally = tally;
        lowering->resists_unrolling[loop->loop_index] = true;
    }
    lowering->saved.count = saved;
    return is_unrolled;
}

/// Gives the cells of a variable a PHI each, unless they have one.
static void add_phis(glsl_lowering *lowering, raster_value ir_loop, const glsl_variable *variable) {
    glsl_arithmetic *arithmetic = lowering->arithmetic;
    const glsl_pointer *pointer = &lowering->bindings[variable->index].pointer;
    if (!pointer->type || pointer->space != GLSL_IN_CELLS)
        return;
    const uint32_t count = pointer->reach + pointer->type->scalar_count;
    raster_value *cells = lowering->cells.items + pointer->offset;
    glsl_spend(lowering, count);
    for (uint32_t i = 0; i < count; i++)
        if (cells[i] < ir_loop)
            cells[i] = BINARY(PHI, ir_loop, cells[i]);
}

/// Does so for the globals that a run of mentions may write, through calls too, and for the locals
/// whose index is below `first_inner`.
static void add_phis_for(glsl_lowering *lowering, raster_value ir_loop, glsl_span mentions,
                         uint32_t first_inner) {
    glsl_spend(lowering, mentions.end - mentions.first);
    for (uint32_t i = mentions.first; i < mentions.end; i++) {
        const glsl_mention *mention = &lowering->unit->mentions[i];
        if (mention->callee && lowering->visits[mention->callee->index] != lowering->visit) {
            lowering->visits[mention->callee->index] = lowering->visit;
            add_phis_for(lowering, ir_loop, mention->callee->mentions, 0);
        } else if (mention->is_write && (mention->variable->storage != GLSL_LOCAL ||
                                         mention->variable->index < first_inner)) {
            add_phis(lowering, ir_loop, mention->variable);
        }
    }
}

/// Copies of the cells, as places in `saved`.
typedef struct round_states {
    size_t before_loop, at_start, after_body;
} round_states;

/// Closes the loop: a lane that jumped out leaves with its cells as they were after the body.
static void close_loop(glsl_lowering *lowering, raster_value ir_loop, round_states states,
                       raster_value jumped, raster_value continuing) {
    glsl_arithmetic *arithmetic = lowering->arithmetic;
    const raster_value *initial = lowering->saved.items + states.before_loop;
    const raster_value *phis = lowering->saved.items + states.at_start;
    raster_value *final = lowering->saved.items + states.after_body;
    raster_value *cells = lowering->cells.items;
    for (size_t i = 0; i < lowering->cells.count; i++)
        if (final[i] != cells[i])
            final[i] = SELECT(jumped, final[i], cells[i]);
    for (size_t i = 0; i < lowering->cells.count; i++) {
        const bool is_unchanged = final[i] == phis[i] && cells[i] == phis[i];
        if (phis[i] != initial[i])
            BINARY(NEXT, phis[i], cells[i]);
        cells[i] = is_unchanged ? initial[i] : BINARY(RESULT, ir_loop, final[i]);
    }
    BINARY(REPEAT, ir_loop, continuing);

    // A lane that was discarded before does not enter, so its results are zero.
    cells[GLSL_DISCARDED] = BINARY(OR, initial[GLSL_DISCARDED], cells[GLSL_DISCARDED]);
}

/// The work of a loop, by raster_meter.
typedef struct loop_work {
    glsl_tally before;
    raster_value so_far[RASTER_METER_COUNT], of_body[RASTER_METER_COUNT];
    size_t counter;        ///< The cell that tells the number of rounds, or 0.
    raster_value of_round; ///< If so, the operations of each.
    raster_value count;    ///< What its last round made of it, if a jump may have skipped that.
} loop_work;

static void begin_work(glsl_lowering *lowering, raster_value ir_loop, loop_work *work) {
    glsl_arithmetic *arithmetic = lowering->arithmetic;
    *work = (loop_work){lowering->tally};
    lowering->tally = (glsl_tally){.counted = lowering->tally.counted};
    for (raster_meter meter = 0; meter < RASTER_METER_COUNT; meter++)
        work->so_far[meter] = BINARY(PHI, ir_loop, BITS(0));
}

/// A cell that every round adds 1 to, or 0 if there is none.
static size_t find_counter(glsl_lowering *lowering, round_states states) {
    glsl_arithmetic *arithmetic = lowering->arithmetic;
    const raster_value *initial = lowering->saved.items + states.before_loop;
    const raster_value *phis = lowering->saved.items + states.at_start;
    for (size_t i = GLSL_FLAG_COUNT, tried = 0;
         i < lowering->cells.count && tried < MAX_COUNTERS_TRIED; i++) {
        tried += phis[i] != initial[i];
        if (phis[i] != initial[i] && lowering->cells.items[i] == BINARY(INT_ADD, phis[i], BITS(1)))
            return i;
    }
    return 0;
}

/// Sums the rounds. The present tally is that of the step, which only the lanes that stay take.
/// Where rounds are alike and the loop has a counter, their operations are left to `close_count`.
static void close_work(glsl_lowering *lowering, raster_value ir_loop, loop_work *work,
                       round_states states, raster_value stays) {
    glsl_arithmetic *arithmetic = lowering->arithmetic;
    raster_value of_step[RASTER_METER_COUNT];
    glsl_tally_take(lowering, of_step);
    lowering->tally = work->before;
    raster_value *operations = &work->of_body[RASTER_METER_OPERATIONS];
    uint32_t bits;
    if (*operations && !of_step[RASTER_METER_OPERATIONS] &&
        raster_builder_constant(lowering->builder, *operations, &bits) &&
        (work->counter = find_counter(lowering, states))) {
        work->of_round = *operations;
        *operations = RASTER_NO_VALUE;
        if (!glsl_is_known(lowering, stays, true))
            work->count = BINARY(RESULT, ir_loop, lowering->cells.items[work->counter]);
    }
    for (raster_meter meter = 0; meter < RASTER_METER_COUNT; meter++) {
        raster_value sum = work->so_far[meter];
        if (work->of_body[meter])
            sum = BINARY(INT_ADD, sum, work->of_body[meter]);
        if (of_step[meter])
            sum = BINARY(INT_ADD, sum, SELECT(stays, of_step[meter], BITS(0)));
        BINARY(NEXT, work->so_far[meter], sum);
        if (sum != work->so_far[meter])
            glsl_tally_add(lowering, meter, BINARY(RESULT, ir_loop, sum));
    }
}

/// Counts such a loop once it is closed, at no cost in its rounds.
static void close_count(glsl_lowering *lowering, const loop_work *work, round_states states) {
    glsl_arithmetic *arithmetic = lowering->arithmetic;
    if (!work->counter)
        return;
    const raster_value rounds =
        BINARY(INT_SUBTRACT, work->count ? work->count : lowering->cells.items[work->counter],
               lowering->saved.items[states.before_loop + work->counter]);
    glsl_tally_add(
        lowering, RASTER_METER_OPERATIONS,
        SELECT(lowering->tally.counted, BINARY(INT_MULTIPLY, rounds, work->of_round), BITS(0)));
}

static void emit_loop(glsl_lowering *lowering, const glsl_statement *loop) {
    glsl_arithmetic *arithmetic = lowering->arithmetic;
    const glsl_lanes entering = lowering->lanes;
    const raster_value ir_loop = UNARY(LOOP, entering.reached);
    round_states states = {.before_loop = glsl_save_cells(lowering)};
    lowering->visit++;
    add_phis_for(lowering, ir_loop, loop->mentions, loop->first_inner_variable);
    states.at_start = glsl_save_cells(lowering);
    loop_work work;
    begin_work(lowering, ir_loop, &work);

    lowering->loop_depth++;
    lowering->lanes.running = lowering->lanes.reached = TRUTH(true);
    const raster_value jumped = run_body(lowering, loop), stays = UNARY(NOT, jumped);
    states.after_body = glsl_save_cells(lowering);
    glsl_tally_take(lowering, work.of_body);
    glsl_set_flag(lowering, GLSL_RETURNED, false);
    lowering->lanes = glsl_lanes_where(lowering, lowering->lanes, stays);
    raster_value continuing = BINARY(AND, run_step(lowering, loop), stays);
    continuing = BINARY(AND, continuing, UNARY(NOT, lowering->cells.items[GLSL_DISCARDED]));
    lowering->loop_depth--;

    close_work(lowering, ir_loop, &work, states, stays);
    close_loop(lowering, ir_loop, states, jumped, continuing);
    close_count(lowering, &work, states);
    lowering->saved.count = states.before_loop;
    lowering->lanes = entering;
    glsl_drop_discarded(lowering);
    glsl_tally_discards(lowering);
}

void glsl_run_loop(glsl_lowering *lowering, const glsl_statement *loop) {
    const size_t outer_cells = lowering->cells.count;
    if (loop->start && loop->start->kind == GLSL_DECLARATION)
        glsl_allocate_declared(lowering, loop->start->declaration);
    if (loop->declaration)
        glsl_allocate_declared(lowering, loop->declaration);
    if (loop->start)
        glsl_run_statement(lowering, loop->start);

    glsl_fork fork;
    const raster_value enters =
        loop->tests_last ? raster_emit_truth(lowering->builder, true) : run_test(lowering, loop);
    if (glsl_fork_begin(lowering, &fork, enters, true) && !try_unrolling(lowering, loop))
        emit_loop(lowering, loop);
    glsl_fork_join(lowering, &fork);
    lowering->cells.count = outer_cells;
}
