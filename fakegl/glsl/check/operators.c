// The types that operators take and give.
#include "glsl/check/checker.h"

/// Of an operator that works component by component, where a scalar stands for each component.
static const glsl_type *componentwise(const glsl_type *a, const glsl_type *b, glsl_contents kinds) {
    if (!glsl_is_made_of(a, kinds) || !glsl_is_made_of(b, kinds) || a->contents != b->contents)
        return NULL;
    return a->shape == GLSL_SCALAR ? b : b->shape == GLSL_SCALAR || a == b ? a : NULL;
}

static const glsl_type *product(const glsl_type *a, const glsl_type *b) {
    const bool is_algebraic = (a->shape == GLSL_MATRIX || b->shape == GLSL_MATRIX) &&
                              a->shape != GLSL_SCALAR && b->shape != GLSL_SCALAR;
    if (!is_algebraic)
        return componentwise(a, b, GLSL_NUMBERS);
    if (!glsl_is_made_of(a, GLSL_FLOATS) || !glsl_is_made_of(b, GLSL_FLOATS) ||
        a->length != b->basic.rows)
        return NULL;
    return a->shape == GLSL_VECTOR
               ? glsl_vector_type(FAKEGL_GLSL_FLOAT, b->basic.columns)
               : glsl_basic_type(FAKEGL_GLSL_FLOAT, b->basic.columns, a->basic.rows);
}

static const glsl_type *shifted(const glsl_type *a, const glsl_type *b) {
    const bool fits = b->shape == GLSL_SCALAR || a->scalar_count == b->scalar_count;
    return glsl_is_made_of(a, GLSL_INTEGERS) && glsl_is_made_of(b, GLSL_INTEGERS) && fits ? a
                                                                                          : NULL;
}

/// NULL if the operator does not take such operands.
static const glsl_type *find_binary_type(glsl_checker *checker, const glsl_expression *expression,
                                         const glsl_type *a, const glsl_type *b) {
    const glsl_type *truth = glsl_vector_type(FAKEGL_GLSL_BOOL, 1);
    const glsl_token_kind sign = expression->sign;
    switch (glsl_precedence_of(sign)) {
    case GLSL_PRECEDENCE_OR:
    case GLSL_PRECEDENCE_XOR:
    case GLSL_PRECEDENCE_AND: return a == truth && b == truth ? truth : NULL;
    case GLSL_PRECEDENCE_EQUALITY:
        glsl_check_whole_value(checker, a, expression->place);
        return glsl_same_type(a, b) ? truth : NULL;
    case GLSL_PRECEDENCE_ORDER: return a == b && glsl_is_scalar(a, GLSL_NUMBERS) ? truth : NULL;
    case GLSL_PRECEDENCE_SUM: return componentwise(a, b, GLSL_NUMBERS);
    default: break;
    }
    if (sign == GLSL_TOKEN_STAR || sign == GLSL_TOKEN_SLASH)
        return sign == GLSL_TOKEN_STAR ? product(a, b) : componentwise(a, b, GLSL_NUMBERS);
    glsl_require(checker->compilation, expression->place, GLSL_RULE_INTEGER_OPERATORS);
    return glsl_precedence_of(sign) == GLSL_PRECEDENCE_SHIFT ? shifted(a, b)
                                                             : componentwise(a, b, GLSL_INTEGERS);
}

const glsl_type *glsl_binary_type(glsl_checker *checker, const glsl_expression *expression) {
    const glsl_type *a = expression->operands[0]->type, *b = expression->operands[1]->type;
    const glsl_type *type = find_binary_type(checker, expression, a, b);
    if (type)
        return type;
    const bool differ_in_kind = glsl_is_made_of(a, GLSL_NUMBERS) &&
                                glsl_is_made_of(b, GLSL_NUMBERS) && a->contents != b->contents;
    GLSL_FAIL(checker, expression->place, "'%s%s' does not take %s and %s%s",
              glsl_kind_text(expression->sign), expression->kind == GLSL_ASSIGNMENT ? "=" : "",
              a->name, b->name, differ_in_kind ? ": GLSL ES converts nothing by itself" : "");
}

const glsl_type *glsl_unary_type(glsl_checker *checker, const glsl_expression *expression) {
    const glsl_type *type = expression->operands[0]->type;
    const char *sign = glsl_kind_text(expression->sign);
    bool fits = glsl_is_made_of(type, GLSL_NUMBERS);
    if (expression->sign == GLSL_TOKEN_NOT) {
        fits = glsl_is_scalar(type, GLSL_BOOLS);
    } else if (expression->sign == GLSL_TOKEN_BIT_NOT) {
        glsl_require(checker->compilation, expression->place, GLSL_RULE_INTEGER_OPERATORS);
        fits = glsl_is_made_of(type, GLSL_INTEGERS);
    }
    if (!fits)
        GLSL_FAIL(checker, expression->place, "'%s%s' does not take %s", sign,
                  expression->kind == GLSL_UNARY ? "" : sign, type->name);
    return type;
}
