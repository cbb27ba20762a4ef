// Rules for SELECT, which stands for every branch of the source.
//
// The one that matters most turns a choice among lookups into a lookup in the chosen sampler:
// GLSL ES cannot index samplers by a varying, so batching renderers write a chain of branches.
#include "shader/optimize.h"

/// How many operations may lie between a choice and the lookups that it chooses among.
enum {
    MAX_MERGE_DEPTH = 3
};

/// What `value` comes to in the lanes where `condition` is `truth`.
static raster_value assume(raster_builder *builder, raster_value value, raster_value condition,
                           bool truth) {
    if (value == condition)
        return raster_emit_truth(builder, truth);
    if (raster_is_negation(builder, value, condition))
        return raster_emit_truth(builder, !truth);

    const raster_instruction definition = raster_definition(builder, value);
    if (definition.op == RASTER_OP_SELECT && definition.operands[0] == condition)
        return definition.operands[truth ? 1 : 2];
    if (definition.op != RASTER_OP_AND && definition.op != RASTER_OP_OR)
        return value;
    for (int side = 0; side < 2; side++) {
        const raster_value operand = definition.operands[side];
        if (operand == condition || raster_is_negation(builder, operand, condition))
            return raster_emit_binary(builder, definition.op, definition.operands[1 - side],
                                      assume(builder, operand, condition, truth));
    }
    return value;
}

/// Whether two lookups, in different branches, ask the same of their samplers.
static bool are_alternatives(const raster_instruction *a, const raster_instruction *b) {
    const size_t rest = (RASTER_MAX_OPERANDS - RASTER_LOOKUP_S) * sizeof(raster_value);
    return a->operands[RASTER_LOOKUP_REACHED] != b->operands[RASTER_LOOKUP_REACHED] &&
           memcmp(a->operands + RASTER_LOOKUP_S, b->operands + RASTER_LOOKUP_S, rest) == 0;
}

/// Whether two different values are the same function of alternative lookups.
static bool can_merge(const raster_builder *builder, raster_value first, raster_value second,
                      int depth) {
    const raster_instruction *a = &builder->code.items[first], *b = &builder->code.items[second];
    if (first == second || a->op != b->op || a->immediate != b->immediate)
        return false;
    if (raster_op_is_lookup(a->op))
        return are_alternatives(a, b);
    if (a->op == RASTER_OP_CHANNEL)
        return can_merge(builder, a->operands[0], b->operands[0], depth);
    if (depth == 0 || !raster_op_has(a->op, RASTER_FOLDS))
        return false;

    const bool may_swap = raster_op_has(a->op, RASTER_COMMUTES) && a->operands[0] == b->operands[1];
    if (may_swap)
        return can_merge(builder, a->operands[1], b->operands[0], depth - 1);
    if (raster_op_has(a->op, RASTER_COMMUTES) && a->operands[1] == b->operands[0])
        return can_merge(builder, a->operands[0], b->operands[1], depth - 1);
    for (uint32_t i = 0; i < a->operand_count; i++)
        if (a->operands[i] != b->operands[i] &&
            !can_merge(builder, a->operands[i], b->operands[i], depth - 1))
            return false;
    return true;
}

/// Moves the choice between two values that can_merge into their operands.
static raster_value merge(raster_builder *builder, raster_value condition, raster_value if_true,
                          raster_value if_false) {
    raster_instruction a = raster_definition(builder, if_true);
    raster_instruction b = raster_definition(builder, if_false);
    if (raster_op_has(a.op, RASTER_COMMUTES) &&
        (a.operands[0] == b.operands[1] || a.operands[1] == b.operands[0])) {
        const raster_value first = b.operands[0];
        b.operands[0] = b.operands[1];
        b.operands[1] = first;
    }
    for (uint32_t i = 0; i < a.operand_count; i++) {
        if (a.operands[i] == b.operands[i])
            continue;
        a.operands[i] = raster_op_is_lookup(a.op)
                            ? raster_emit_select(builder, condition, a.operands[i], b.operands[i])
                            : merge(builder, condition, a.operands[i], b.operands[i]);
    }
    return raster_emit(builder, a);
}

static raster_value merge_lookups(raster_builder *builder, raster_value condition,
                                  raster_value if_true, raster_value if_false) {
    if (can_merge(builder, if_true, if_false, MAX_MERGE_DEPTH))
        return merge(builder, condition, if_true, if_false);

    // A chain with a default: c ? x : (d ? y : z) is (c | d) ? (c ? x : y) : z.
    const raster_instruction rest = raster_definition(builder, if_false);
    if (rest.op != RASTER_OP_SELECT ||
        !can_merge(builder, if_true, rest.operands[1], MAX_MERGE_DEPTH))
        return RASTER_NO_VALUE;
    const raster_value either =
        raster_emit_binary(builder, RASTER_OP_OR, condition, rest.operands[0]);
    return raster_emit_select(builder, either, merge(builder, condition, if_true, rest.operands[1]),
                              rest.operands[2]);
}

/// A choice between truth values, one of them constant, is plain logic.
static raster_value select_by_logic(raster_builder *builder, raster_value condition,
                                    raster_value if_true, raster_value if_false) {
    if (!raster_definition(builder, if_true).is_truth ||
        !raster_definition(builder, if_false).is_truth)
        return RASTER_NO_VALUE;
    if (raster_is_constant(builder, if_true, RASTER_TRUE))
        return raster_emit_binary(builder, RASTER_OP_OR, condition, if_false);
    if (raster_is_constant(builder, if_false, 0))
        return raster_emit_binary(builder, RASTER_OP_AND, condition, if_true);

    const bool is_and = raster_is_constant(builder, if_true, 0);
    if (!is_and && !raster_is_constant(builder, if_false, RASTER_TRUE))
        return RASTER_NO_VALUE;
    return raster_emit_binary(builder, is_and ? RASTER_OP_AND : RASTER_OP_OR,
                              raster_emit_unary(builder, RASTER_OP_NOT, condition),
                              is_and ? if_false : if_true);
}

raster_value raster_simplify_select(raster_builder *builder, raster_value condition,
                                    raster_value if_true, raster_value if_false) {
    const raster_instruction test = raster_definition(builder, condition);
    if (test.op == RASTER_OP_CONSTANT)
        return test.immediate ? if_true : if_false;
    if (if_true == if_false)
        return if_true;
    if (test.op == RASTER_OP_NOT)
        return raster_emit_select(builder, test.operands[0], if_false, if_true);

    const raster_value when_true = assume(builder, if_true, condition, true);
    const raster_value when_false = assume(builder, if_false, condition, false);
    if (when_true != if_true || when_false != if_false)
        return raster_emit_select(builder, condition, when_true, when_false);

    const raster_value logic = select_by_logic(builder, condition, if_true, if_false);
    return logic ? logic : merge_lookups(builder, condition, if_true, if_false);
}
