// Branches: each arm runs on its own copy of the cells.
#include "glsl/lower/lowering.h"

enum {
    CELLS_PER_WORK = 8, ///< Copying a cell is that much cheaper than running an operator.
    MAX_SAVED_CELLS = 1 << 22,
};

size_t glsl_save_cells(glsl_lowering *lowering) {
    const size_t start = lowering->saved.count, count = lowering->cells.count;
    if (start + count > MAX_SAVED_CELLS)
        glsl_refuse_size(lowering, MAX_SAVED_CELLS, "scalars, counted once for each open branch");
    glsl_spend(lowering, count / CELLS_PER_WORK);
    GLSL_RESERVE(lowering->job, &lowering->saved, start + count);
    memcpy(lowering->saved.items + start, lowering->cells.items, count * sizeof(raster_value));
    lowering->saved.count += count;
    return start;
}

glsl_lanes glsl_lanes_where(glsl_lowering *lowering, glsl_lanes lanes, raster_value condition) {
    glsl_arithmetic *arithmetic = lowering->arithmetic;
    const raster_value running = BINARY(AND, lanes.running, condition);
    return (glsl_lanes){running, BINARY(AND, lanes.reached, condition)};
}

void glsl_drop_discarded(glsl_lowering *lowering) {
    glsl_arithmetic *arithmetic = lowering->arithmetic;
    lowering->lanes.reached =
        BINARY(AND, lowering->lanes.reached, UNARY(NOT, lowering->cells.items[GLSL_DISCARDED]));
}

bool glsl_fork_begin(glsl_lowering *lowering, glsl_fork *fork, raster_value condition,
                     bool has_effects) {
    *fork = (glsl_fork){condition, lowering->lanes, .has_effects = has_effects};
    fork->is_true = glsl_is_known(lowering, condition, true);
    fork->is_constant = fork->is_true || glsl_is_known(lowering, condition, false);
    if (fork->is_constant)
        return fork->is_true;
    if (has_effects)
        fork->saved = glsl_save_cells(lowering);
    lowering->lanes = glsl_lanes_where(lowering, fork->before, condition);
    fork->other_tally = glsl_tally_of_arm(lowering);
    fork->tally_before = lowering->tally;
    lowering->tally = fork->other_tally;
    return true;
}

bool glsl_fork_otherwise(glsl_lowering *lowering, glsl_fork *fork) {
    glsl_arithmetic *arithmetic = lowering->arithmetic;
    fork->is_in_second_arm = true;
    if (fork->is_constant)
        return !fork->is_true;
    for (size_t i = 0; fork->has_effects && i < lowering->cells.count; i++) {
        const raster_value before = lowering->saved.items[fork->saved + i];
        lowering->saved.items[fork->saved + i] = lowering->cells.items[i];
        lowering->cells.items[i] = before;
    }
    lowering->lanes = glsl_lanes_where(lowering, fork->before, UNARY(NOT, fork->condition));
    const glsl_tally if_true = lowering->tally;
    lowering->tally = fork->other_tally;
    fork->other_tally = if_true;
    return true;
}

void glsl_fork_join(glsl_lowering *lowering, glsl_fork *fork) {
    glsl_arithmetic *arithmetic = lowering->arithmetic;
    if (fork->is_constant)
        return;
    if (!fork->is_in_second_arm)
        glsl_fork_otherwise(lowering, fork);
    lowering->lanes = fork->before;
    glsl_tally_join(lowering, fork->condition, &fork->tally_before, fork->other_tally);
    if (!fork->has_effects)
        return;

    const raster_value *if_true = lowering->saved.items + fork->saved;
    raster_value *cells = lowering->cells.items;
    const bool may_have_discarded = if_true[GLSL_DISCARDED] != cells[GLSL_DISCARDED];
    uint64_t select_count = 0;
    for (size_t i = 0; i < lowering->cells.count; i++) {
        if (if_true[i] != cells[i]) {
            cells[i] = SELECT(fork->condition, if_true[i], cells[i]);
            select_count++;
        }
    }
    glsl_spend(lowering, select_count);
    lowering->saved.count = fork->saved;
    if (may_have_discarded)
        glsl_drop_discarded(lowering);
    glsl_tally_discards(lowering);
}
