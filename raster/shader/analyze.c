// Finds which values are equal in all lanes, and under which conditions each is needed.
//
// The IR has no branches, so both arms of a SELECT are computed. But a value that feeds only the
// true arm is not needed while the condition is false in every lane, and the interpreter may then
// skip it. Since no lane's result reads what was skipped, skipping cannot show in a pixel.
#include "shader/schedule.h"

/// The count of a guard that no use has narrowed yet.
#define UNUSED UINT32_MAX

static void find_loops(const raster_ir *ir, raster_variable *variables) {
    raster_value open = RASTER_NO_VALUE;
    for (raster_value value = 1; value < ir->count; value++) {
        variables[value].loop = open;
        if (ir->instructions[value].op == RASTER_OP_LOOP)
            open = value;
        else if (ir->instructions[value].op == RASTER_OP_REPEAT)
            open = variables[open].loop;
    }
}

static bool varies(const raster_instruction *instruction, const raster_variable *variables) {
    switch (instruction->op) {
    case RASTER_OP_INPUT:
    case RASTER_OP_FLAT_INPUT:
    case RASTER_OP_SAMPLE:
    case RASTER_OP_SCRATCH_LOAD:
    case RASTER_OP_SCRATCH_STORE:
    case RASTER_OP_SCRATCH_CLEAR:
    case RASTER_OP_LOOP:
    case RASTER_OP_RESULT: return true;
    case RASTER_OP_PHI: return variables[instruction->operands[1]].is_wide;
    default: break;
    }
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (variables[instruction->operands[i]].is_wide)
            return true;
    return false;
}

/// A PHI is narrow until its NEXT proves otherwise, so that a loop's counter stays narrow.
static void find_wide_values(const raster_ir *ir, raster_variable *variables) {
    for (bool has_widened_phi = true; has_widened_phi;) {
        has_widened_phi = false;
        for (raster_value value = 1; value < ir->count; value++) {
            const raster_instruction *instruction = &ir->instructions[value];
            variables[value].is_wide |= varies(instruction, variables);
            if (instruction->op == RASTER_OP_NEXT && variables[value].is_wide) {
                has_widened_phi |= !variables[instruction->operands[0]].is_wide;
                variables[instruction->operands[0]].is_wide = true;
            }
        }
    }
}

bool raster_guard_has(const raster_guard *guard, raster_literal literal) {
    for (uint32_t i = 0; i < guard->count; i++)
        if (guard->literals[i] == literal)
            return true;
    return false;
}

/// Adds "`condition` is `truth`". A full guard gives up its outermost condition.
static raster_guard with_condition(const raster_ir *ir, raster_guard guard, raster_value condition,
                                   bool truth) {
    if (ir->instructions[condition].op == RASTER_OP_NOT) {
        condition = ir->instructions[condition].operands[0];
        truth = !truth;
    }
    const raster_literal literal = 2 * condition + !truth;
    if (raster_guard_has(&guard, literal))
        return guard;
    if (guard.count == RASTER_GUARD_CAPACITY) {
        if (literal < guard.literals[0])
            return guard;
        memmove(guard.literals, guard.literals + 1, --guard.count * sizeof literal);
    }
    uint32_t place = guard.count++;
    for (; place > 0 && guard.literals[place - 1] > literal; place--)
        guard.literals[place] = guard.literals[place - 1];
    guard.literals[place] = literal;
    return guard;
}

/// The conditions for a mask to be true: `a && b && c` arrives as AND(AND(a, b), c).
static raster_guard guard_of_mask(const raster_ir *ir, raster_value mask) {
    raster_guard guard = with_condition(ir, (raster_guard){0}, mask, true);
    while (ir->instructions[mask].op == RASTER_OP_AND && guard.count < RASTER_GUARD_CAPACITY) {
        const raster_value *conjuncts = ir->instructions[mask].operands;
        guard = with_condition(ir, guard, conjuncts[1], true);
        guard = with_condition(ir, guard, conjuncts[0], true);
        mask = conjuncts[0];
    }
    return guard;
}

/// Narrows the guard of `value` to what also holds at one more use, and can be tested before it.
static void add_use(raster_variable *variables, raster_value value, const raster_guard *use) {
    raster_guard *guard = &variables[value].guard;
    const raster_guard known = guard->count == UNUSED ? *use : *guard;
    guard->count = 0;
    for (uint32_t i = 0; i < known.count; i++)
        if (known.literals[i] / 2 < value && raster_guard_has(use, known.literals[i]))
            guard->literals[guard->count++] = known.literals[i];
}

/// The conditions under which `user` needs its operand number `index`.
static raster_guard guard_of_use(const raster_ir *ir, const raster_variable *variables,
                                 raster_value user, uint32_t index) {
    const raster_instruction *instruction = &ir->instructions[user];
    const raster_value operand = instruction->operands[index];

    // What a loop takes from outside is needed if any lane enters.
    raster_value loop = variables[user].loop;
    if (loop > operand) {
        while (variables[loop].loop > operand)
            loop = variables[loop].loop;
        return guard_of_mask(ir, ir->instructions[loop].operands[0]);
    }

    // A write need not be skipped where it could be, so its mask has to be right in any case.
    if (raster_op_has(instruction->op, RASTER_WRITES) && index == RASTER_MEMORY_MASK)
        return (raster_guard){0};

    const raster_guard guard = variables[user].guard;
    if (instruction->op == RASTER_OP_SELECT && index > 0)
        return with_condition(ir, guard, instruction->operands[0], index == 1);
    const bool is_logic = instruction->op == RASTER_OP_AND || instruction->op == RASTER_OP_OR;
    if (is_logic && instruction->is_truth && instruction->operands[1 - index] < operand)
        return with_condition(ir, guard, instruction->operands[1 - index],
                              instruction->op == RASTER_OP_AND);
    return guard;
}

/// A write is needed if its mask is true in some lane.
static raster_guard guard_of_write(const raster_ir *ir, const raster_instruction *write) {
    const raster_value mask = write->operands[RASTER_MEMORY_MASK];
    return ir->instructions[mask].op == RASTER_OP_CONSTANT ? (raster_guard){0}
                                                           : guard_of_mask(ir, mask);
}

static void find_guards(const raster_ir *ir, raster_variable *variables) {
    for (raster_value value = 0; value < ir->count; value++)
        variables[value].guard.count = UNUSED;
    for (uint32_t slot = 0; slot < RASTER_OUTPUT_COUNT; slot++)
        variables[ir->outputs[slot]].guard.count = 0;

    for (raster_value user = ir->count - 1; user > 0; user--) {
        const raster_instruction *instruction = &ir->instructions[user];
        if (raster_op_has(instruction->op, RASTER_STRUCTURAL))
            variables[user].guard.count = 0;
        else if (raster_op_has(instruction->op, RASTER_WRITES))
            variables[user].guard = guard_of_write(ir, instruction);
        for (uint32_t i = 0; i < instruction->operand_count; i++) {
            if (instruction->operands[i] == RASTER_NO_VALUE)
                continue;
            const raster_guard use = guard_of_use(ir, variables, user, i);
            add_use(variables, instruction->operands[i], &use);
        }
    }
}

void raster_analyze(raster_schedule *schedule) {
    const raster_ir *ir = &schedule->shader->ir;
    find_loops(ir, schedule->variables.items);
    find_wide_values(ir, schedule->variables.items);
    find_guards(ir, schedule->variables.items);
}
