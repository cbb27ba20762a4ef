// How many operations each piece of source counts as. The unit is one addition of two scalars.
//
// Stored ceilings of `gpu_work` rest on these numbers, so they are part of the golden format.
#include "glsl/built_ins.h"
#include "glsl/lower/lowering.h"

enum {
    DIVISION = 4, ///< Or a square root.
    SERIES = 8,   ///< A sine, a logarithm or the like.
    MOST_SHORT_NODES = 64,
};

/// A function counts `each` for every scalar of its widest argument, and `once` more.
typedef struct formula_weight {
    uint8_t each, once;
} formula_weight;

static formula_weight weight_of_formula(glsl_formula formula) {
    switch (formula) {
    case GLSL_FLOAT_TO_BITS:
    case GLSL_BITS_TO_FLOAT:
    case GLSL_TRANSPOSE: return (formula_weight){0};
    case GLSL_SIGN:
    case GLSL_FRACT:
    case GLSL_MODF:
    case GLSL_CLAMP:
    case GLSL_DOT: return (formula_weight){2};
    case GLSL_MIX:
    case GLSL_CROSS: return (formula_weight){3};
    case GLSL_FACE_FORWARD:
    case GLSL_REFLECT:
    case GLSL_OUTER_PRODUCT:
    case GLSL_DETERMINANT: return (formula_weight){4};
    case GLSL_WIDTH: return (formula_weight){5};
    case GLSL_SQRT:
    case GLSL_INVERSE_SQRT: return (formula_weight){DIVISION};
    case GLSL_MOD: return (formula_weight){DIVISION + 3};
    case GLSL_SMOOTH_STEP: return (formula_weight){DIVISION + 8};
    case GLSL_LENGTH: return (formula_weight){2, DIVISION};
    case GLSL_DISTANCE:
    case GLSL_NORMALIZE: return (formula_weight){3, DIVISION};
    case GLSL_REFRACT: return (formula_weight){5, DIVISION + 8};
    case GLSL_INVERSE: return (formula_weight){10, DIVISION};
    case GLSL_SIN:
    case GLSL_COS:
    case GLSL_EXP:
    case GLSL_LOG:
    case GLSL_EXP2:
    case GLSL_LOG2: return (formula_weight){SERIES};
    case GLSL_ATAN2:
    case GLSL_POW: return (formula_weight){2 * SERIES};
    default: break;
    }
    if (formula >= GLSL_TAN && formula <= GLSL_ATANH)
        return (formula_weight){2 * SERIES};
    return formula >= GLSL_PACK_SNORM ? (formula_weight){0, 8} : (formula_weight){1};
}

static uint32_t widest_operand(const glsl_expression *expression) {
    uint32_t widest = 0;
    for (uint32_t i = 0; i < expression->operand_count; i++)
        widest = ASSAY_MAX(widest, expression->operands[i]->type->scalar_count);
    return widest;
}

/// Of `a sign b`, or of `a sign= b`.
static uint32_t weight_of_operator(const glsl_expression *expression) {
    const glsl_type *a = expression->operands[0]->type, *b = expression->operands[1]->type;
    if (expression->sign == GLSL_TOKEN_STAR && a->shape != GLSL_SCALAR && b->shape != GLSL_SCALAR &&
        (a->shape == GLSL_MATRIX || b->shape == GLSL_MATRIX))
        return expression->type->scalar_count * (2 * a->length - 1);
    const bool divides =
        expression->sign == GLSL_TOKEN_SLASH || expression->sign == GLSL_TOKEN_PERCENT;
    return widest_operand(expression) * (divides ? DIVISION : 1);
}

uint32_t glsl_weight_of(const glsl_expression *expression) {
    const glsl_type *type = expression->type;
    switch (expression->kind) {
    case GLSL_UNARY:
    case GLSL_PREFIX:
    case GLSL_POSTFIX: return type->scalar_count;
    case GLSL_BINARY: return weight_of_operator(expression);
    case GLSL_ASSIGNMENT:
        if (expression->sign != GLSL_TOKEN_ASSIGN)
            return weight_of_operator(expression);
        return type->contents & GLSL_ARRAYS ? type->scalar_count : 0;
    case GLSL_INDEX: return expression->operands[1]->constant ? 0 : type->scalar_count;
    case GLSL_BUILT_IN: {
        const formula_weight weight = weight_of_formula(expression->built_in->formula);
        return weight.each * widest_operand(expression) + weight.once;
    }
    default: return 0;
    }
}

/// The search for a stretch's length, which looks at so many nodes at most.
typedef struct measuring {
    uint32_t length, nodes_left;
} measuring;

static bool may_go_on(measuring *search, bool is_plain) {
    if (!is_plain || search->nodes_left == 0)
        search->length = GLSL_LONG;
    search->nodes_left -= search->nodes_left > 0;
    return search->length < GLSL_LONG;
}

static void measure_expression(measuring *search, const glsl_expression *expression) {
    if (!expression || (expression->constant && !expression->has_effects) ||
        !may_go_on(search, expression->kind != GLSL_CALL && expression->kind != GLSL_LOOKUP &&
                               expression->kind != GLSL_SEQUENCE &&
                               expression->kind != GLSL_METHOD))
        return;
    search->length += glsl_weight_of(expression);
    for (uint32_t i = 0; i < expression->operand_count; i++)
        measure_expression(search, expression->operands[i]);
}

static void measure_statements(measuring *search, const glsl_statement *each) {
    for (; each && each->kind != GLSL_LABEL && each->is_reachable; each = each->next) {
        if (!may_go_on(search, each->kind != GLSL_LOOP && each->kind != GLSL_SWITCH &&
                                   each->kind != GLSL_DISCARD))
            return;
        if (each->kind == GLSL_DECLARATION)
            for (const glsl_declarator *name = each->declaration->declarators;
                 name && may_go_on(search, true); name = name->next)
                measure_expression(search, name->initializer);
        else if (each->kind != GLSL_EVALUATION ||
                 (each->expression && each->expression->has_effects))
            measure_expression(search, each->expression);
        measure_statements(search, each->body);
        measure_statements(search, each->otherwise);
    }
}

uint32_t glsl_expression_length(const glsl_expression *expression) {
    measuring search = {.nodes_left = MOST_SHORT_NODES};
    measure_expression(&search, expression);
    return search.length;
}

uint32_t glsl_statements_length(const glsl_statement *first) {
    measuring search = {.nodes_left = MOST_SHORT_NODES};
    measure_statements(&search, first);
    return search.length;
}
