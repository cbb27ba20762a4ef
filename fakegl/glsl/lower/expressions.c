// Expressions. Operands run from left to right, and leave their scalars on a stack.
#include "glsl/built_ins.h"
#include "glsl/lower/lowering.h"

/// Leaves the top `count` scalars of the stack at `first`, and drops the rest from there on.
static void settle(glsl_lowering *lowering, size_t first, uint32_t count) {
    raster_value *stack = lowering->stack.items;
    memmove(stack + first, stack + lowering->stack.count - count, count * sizeof *stack);
    lowering->stack.count = first + count;
}

raster_value glsl_scalar_value(glsl_lowering *lowering, const glsl_expression *expression) {
    glsl_push_value(lowering, expression);
    return lowering->stack.items[--lowering->stack.count];
}

void glsl_run_expression(glsl_lowering *lowering, const glsl_expression *expression) {
    const size_t first = lowering->stack.count;
    if (expression && expression->has_effects)
        glsl_push_value(lowering, expression);
    lowering->stack.count = first;
}

void glsl_initialize(glsl_lowering *lowering, const glsl_pointer *target,
                     const glsl_expression *value) {
    const size_t first = lowering->stack.count;
    if (target->space == GLSL_IN_CONSTANT) {
        glsl_run_expression(lowering, value);
        return;
    }
    glsl_push_value(lowering, value);
    glsl_store(lowering, target, first);
    lowering->stack.count = first;
}

static glsl_pointer locate_part(glsl_lowering *lowering, const glsl_expression *part) {
    glsl_go_deeper(lowering);
    const glsl_pointer whole = glsl_locate(lowering, part->operands[0]);
    lowering->depth--;
    lowering->tally.operations += glsl_weight_of(part);
    if (part->kind == GLSL_INDEX)
        return glsl_element_of(lowering, whole, glsl_scalar_value(lowering, part->operands[1]));
    return part->kind == GLSL_MEMBER ? glsl_part_of(whole, part->member)
                                     : glsl_swizzle_of(whole, part->swizzle, part->type);
}

/// A constant can have effects too, as `f().length()` has.
static bool is_plain_constant(const glsl_expression *expression) {
    return expression->constant && !expression->has_effects;
}

glsl_pointer glsl_locate(glsl_lowering *lowering, const glsl_expression *expression) {
    if (is_plain_constant(expression))
        return (glsl_pointer){expression->type, GLSL_IN_CONSTANT, .constant = expression->constant};
    if (expression->kind == GLSL_VARIABLE)
        return lowering->bindings[expression->variable->index].pointer;
    if (glsl_is_part(expression))
        return locate_part(lowering, expression);
    const uint32_t first = (uint32_t)lowering->stack.count;
    glsl_push_value(lowering, expression);
    return (glsl_pointer){expression->type, GLSL_IN_STACK, .offset = first};
}

static void push_stored(glsl_lowering *lowering, const glsl_expression *expression) {
    const glsl_pointer pointer = glsl_locate(lowering, expression);
    glsl_load(lowering, &pointer);
}

static void push_length(glsl_lowering *lowering, const glsl_expression *method) {
    glsl_run_expression(lowering, method->operands[0]);
    *glsl_push(lowering, 1) = raster_emit_bits(lowering->builder, method->constant->bits);
}

static void push_assignment(glsl_lowering *lowering, const glsl_expression *assignment) {
    const glsl_type *type = assignment->type;
    const glsl_pointer target = glsl_locate(lowering, assignment->operands[0]);
    const size_t right = lowering->stack.count;
    glsl_push_value(lowering, assignment->operands[1]);
    if (assignment->sign != GLSL_TOKEN_ASSIGN) {
        const size_t left = lowering->stack.count;
        glsl_load(lowering, &target);
        raster_value *result = glsl_push(lowering, type->scalar_count);
        const raster_value *stack = lowering->stack.items;
        glsl_compute_binary(
            lowering->arithmetic, assignment->sign, (glsl_value){type, stack + left},
            (glsl_value){assignment->operands[1]->type, stack + right}, type, result);
    }
    glsl_store(lowering, &target, lowering->stack.count - type->scalar_count);
}

/// `++` and `--`.
static void push_step(glsl_lowering *lowering, const glsl_expression *step) {
    glsl_arithmetic *arithmetic = lowering->arithmetic;
    const uint32_t count = step->type->scalar_count;
    const fakegl_glsl_kind kind = step->type->basic.kind;
    const glsl_pointer target = glsl_locate(lowering, step->operands[0]);
    glsl_load(lowering, &target);
    const raster_value one = kind == FAKEGL_GLSL_FLOAT ? NUMBER(1) : BITS(1);
    raster_value *after = glsl_push(lowering, count);
    const raster_value *before = after - count;
    for (uint32_t i = 0; i < count; i++)
        after[i] = glsl_operate(arithmetic, step->sign, kind, before[i], one);
    glsl_store(lowering, &target, lowering->stack.count - count);
    lowering->stack.count -= step->kind == GLSL_POSTFIX ? count : 0;
}

/// Pushes an arm of a choice. One that is NULL stands for `truth`.
static void push_arm(glsl_lowering *lowering, const glsl_expression *arm, bool truth) {
    if (arm)
        glsl_push_value(lowering, arm);
    else
        *glsl_push(lowering, 1) = raster_emit_truth(lowering->builder, truth);
}

/// `?:`, and so also `&&` and `||`.
static void push_choice(glsl_lowering *lowering, const glsl_expression *choice,
                        const glsl_expression *if_true, const glsl_expression *if_false) {
    glsl_arithmetic *arithmetic = lowering->arithmetic;
    const uint32_t count = choice->type->scalar_count;
    glsl_fork fork;
    const raster_value condition = glsl_scalar_value(lowering, choice->operands[0]);
    const uint32_t length = glsl_expression_length(if_true) + glsl_expression_length(if_false);
    const glsl_tally tally = glsl_tally_begin_stretch(lowering, length);
    if (glsl_fork_begin(lowering, &fork, condition, choice->has_effects))
        push_arm(lowering, if_true, true);
    if (glsl_fork_otherwise(lowering, &fork))
        push_arm(lowering, if_false, false);
    glsl_fork_join(lowering, &fork);
    glsl_tally_end_stretch(lowering, length, &tally);
    if (fork.is_constant)
        return;
    raster_value *second = lowering->stack.items + lowering->stack.count - count;
    const raster_value *first = second - count;
    for (uint32_t i = 0; i < count; i++)
        second[i] = SELECT(fork.condition, first[i], second[i]);
}

static void push_sequence(glsl_lowering *lowering, const glsl_expression *sequence) {
    glsl_spend(lowering, sequence->operand_count);
    for (uint32_t i = 0; i + 1 < sequence->operand_count; i++)
        glsl_run_expression(lowering, sequence->operands[i]);
    glsl_push_value(lowering, sequence->operands[sequence->operand_count - 1]);
}

static void store_built_in_output(glsl_lowering *lowering, const glsl_expression *call,
                                  size_t operands) {
    const glsl_pointer target = glsl_locate(lowering, call->operands[call->operand_count - 1]);
    const size_t first = lowering->stack.count;
    raster_value *output = glsl_push(lowering, target.type->scalar_count);
    glsl_compute_built_in_output(lowering->arithmetic, call, lowering->stack.items + operands,
                                 output);
    glsl_store(lowering, &target, first);
}

/// An operator, a constructor, a built-in function or a lookup.
static void push_computed(glsl_lowering *lowering, const glsl_expression *expression) {
    const bool has_output = expression->kind == GLSL_BUILT_IN && expression->built_in->has_output;
    const size_t first = lowering->stack.count;
    for (uint32_t i = 0; i < expression->operand_count - has_output; i++)
        glsl_push_value(lowering, expression->operands[i]);
    if (has_output)
        store_built_in_output(lowering, expression, first);
    raster_value *result = glsl_push(lowering, expression->type->scalar_count);
    if (expression->kind == GLSL_LOOKUP)
        glsl_compute_lookup(lowering, expression, lowering->stack.items + first, result);
    else
        glsl_compute(lowering->arithmetic, expression, lowering->stack.items + first, result);
}

static void push_binary(glsl_lowering *lowering, const glsl_expression *expression) {
    if (expression->sign == GLSL_TOKEN_AND)
        push_choice(lowering, expression, expression->operands[1], NULL);
    else if (expression->sign == GLSL_TOKEN_OR)
        push_choice(lowering, expression, NULL, expression->operands[1]);
    else
        push_computed(lowering, expression);
}

void glsl_push_value(glsl_lowering *lowering, const glsl_expression *expression) {
    glsl_expression *const *operands = expression->operands;
    const size_t first = lowering->stack.count;
    glsl_go_deeper(lowering);
    if (!is_plain_constant(expression) && !glsl_is_part(expression))
        lowering->tally.operations += glsl_weight_of(expression);
    // Each of these may leave other scalars below its result.
    switch (is_plain_constant(expression) ? GLSL_LITERAL : expression->kind) {
    case GLSL_LITERAL:
    case GLSL_VARIABLE:
    case GLSL_INDEX:
    case GLSL_MEMBER:
    case GLSL_SWIZZLE: push_stored(lowering, expression); break;
    case GLSL_METHOD: push_length(lowering, expression); break;
    case GLSL_BINARY: push_binary(lowering, expression); break;
    case GLSL_ASSIGNMENT: push_assignment(lowering, expression); break;
    case GLSL_PREFIX:
    case GLSL_POSTFIX: push_step(lowering, expression); break;
    case GLSL_CONDITIONAL: push_choice(lowering, expression, operands[1], operands[2]); break;
    case GLSL_SEQUENCE: push_sequence(lowering, expression); break;
    case GLSL_CALL: glsl_push_call(lowering, expression); break;
    case GLSL_UNARY:
    case GLSL_CONSTRUCTOR:
    case GLSL_BUILT_IN:
    case GLSL_LOOKUP: push_computed(lowering, expression); break;
    }
    settle(lowering, first, expression->type->scalar_count);
    lowering->depth--;
}
