// Operators, conversions and constructors.
#include "glsl/arithmetic/arithmetic.h"

static raster_value emit_binary(glsl_arithmetic *arithmetic, raster_op op, raster_value a,
                                raster_value b) {
    return glsl_emit(arithmetic, op, a, b, RASTER_NO_VALUE);
}

static raster_value operate_on_floats(glsl_arithmetic *arithmetic, glsl_token_kind sign,
                                      raster_value a, raster_value b) {
    switch (sign) {
    case GLSL_TOKEN_PLUS: return ADD(a, b);
    case GLSL_TOKEN_MINUS: return SUBTRACT(a, b);
    case GLSL_TOKEN_STAR: return MULTIPLY(a, b);
    case GLSL_TOKEN_SLASH: return DIVIDE(a, b);
    case GLSL_TOKEN_LESS: return BINARY(LESS, a, b);
    case GLSL_TOKEN_GREATER: return BINARY(LESS, b, a);
    case GLSL_TOKEN_LESS_EQUAL: return BINARY(LESS_EQUAL, a, b);
    case GLSL_TOKEN_GREATER_EQUAL: return BINARY(LESS_EQUAL, b, a);
    case GLSL_TOKEN_EQUAL: return BINARY(EQUAL, a, b);
    default: return BINARY(NOT_EQUAL, a, b);
    }
}

static raster_value operate_on_integers(glsl_arithmetic *arithmetic, glsl_token_kind sign,
                                        bool is_signed, raster_value a, raster_value b) {
    const raster_op divide = is_signed ? RASTER_OP_INT_DIVIDE : RASTER_OP_UINT_DIVIDE;
    const raster_op less = is_signed ? RASTER_OP_INT_LESS : RASTER_OP_UINT_LESS;
    switch (sign) {
    case GLSL_TOKEN_PLUS: return BINARY(INT_ADD, a, b);
    case GLSL_TOKEN_MINUS: return BINARY(INT_SUBTRACT, a, b);
    case GLSL_TOKEN_STAR: return BINARY(INT_MULTIPLY, a, b);
    case GLSL_TOKEN_SLASH: return emit_binary(arithmetic, divide, a, b);
    case GLSL_TOKEN_PERCENT:
        return BINARY(INT_SUBTRACT, a,
                      BINARY(INT_MULTIPLY, b, emit_binary(arithmetic, divide, a, b)));
    case GLSL_TOKEN_SHIFT_LEFT: return BINARY(SHIFT_LEFT, a, b);
    case GLSL_TOKEN_SHIFT_RIGHT:
        return is_signed ? BINARY(INT_SHIFT_RIGHT, a, b) : BINARY(UINT_SHIFT_RIGHT, a, b);
    case GLSL_TOKEN_BIT_AND: return BINARY(AND, a, b);
    case GLSL_TOKEN_BIT_OR: return BINARY(OR, a, b);
    case GLSL_TOKEN_BIT_XOR: return BINARY(XOR, a, b);
    case GLSL_TOKEN_LESS: return emit_binary(arithmetic, less, a, b);
    case GLSL_TOKEN_GREATER: return emit_binary(arithmetic, less, b, a);
    case GLSL_TOKEN_LESS_EQUAL: return UNARY(NOT, emit_binary(arithmetic, less, b, a));
    case GLSL_TOKEN_GREATER_EQUAL: return UNARY(NOT, emit_binary(arithmetic, less, a, b));
    case GLSL_TOKEN_EQUAL: return BINARY(INT_EQUAL, a, b);
    default: return UNARY(NOT, BINARY(INT_EQUAL, a, b));
    }
}

static raster_value operate_on_bools(glsl_arithmetic *arithmetic, glsl_token_kind sign,
                                     raster_value a, raster_value b) {
    switch (sign) {
    case GLSL_TOKEN_AND: return BINARY(AND, a, b);
    case GLSL_TOKEN_OR: return BINARY(OR, a, b);
    case GLSL_TOKEN_EQUAL: return UNARY(NOT, BINARY(XOR, a, b));
    default: return BINARY(XOR, a, b);
    }
}

raster_value glsl_operate(glsl_arithmetic *arithmetic, glsl_token_kind sign, fakegl_glsl_kind kind,
                          raster_value a, raster_value b) {
    switch (kind) {
    case FAKEGL_GLSL_FLOAT: return operate_on_floats(arithmetic, sign, a, b);
    case FAKEGL_GLSL_BOOL: return operate_on_bools(arithmetic, sign, a, b);
    default: return operate_on_integers(arithmetic, sign, kind == FAKEGL_GLSL_INT, a, b);
    }
}

void glsl_compute_unary(glsl_arithmetic *arithmetic, glsl_token_kind sign, glsl_value a,
                        raster_value *result) {
    for (uint32_t i = 0; i < a.type->scalar_count; i++) {
        if (sign == GLSL_TOKEN_PLUS)
            result[i] = a.scalars[i];
        else if (sign != GLSL_TOKEN_MINUS)
            result[i] = UNARY(NOT, a.scalars[i]);
        else if (a.type->basic.kind == FAKEGL_GLSL_FLOAT)
            result[i] = UNARY(NEGATE, a.scalars[i]);
        else
            result[i] = BINARY(INT_SUBTRACT, BITS(0), a.scalars[i]);
    }
}

raster_value glsl_dot(glsl_arithmetic *arithmetic, const raster_value *a, uint32_t a_stride,
                      const raster_value *b, uint32_t count) {
    raster_value sum = MULTIPLY(a[0], b[0]);
    for (uint32_t i = 1; i < count; i++)
        sum = ADD(sum, MULTIPLY(a[i * a_stride], b[i]));
    return sum;
}

/// A vector is a column, but on the left of a matrix a row. Then each product is one of matrices.
static void multiply_matrices(glsl_arithmetic *arithmetic, glsl_value a, glsl_value b,
                              raster_value *result) {
    const uint32_t rows = a.type->shape == GLSL_VECTOR ? 1 : a.type->basic.rows;
    const uint32_t terms = b.type->basic.rows;
    for (uint32_t column = 0; column < b.type->basic.columns; column++)
        for (uint32_t row = 0; row < rows; row++)
            *result++ =
                glsl_dot(arithmetic, a.scalars + row, rows, b.scalars + column * terms, terms);
}

/// == or != on whole values: all scalars are equal, or any is not.
static raster_value compare(glsl_arithmetic *arithmetic, glsl_token_kind sign,
                            const glsl_type *type, const raster_value *a, const raster_value *b) {
    if (type->shape == GLSL_SCALAR)
        return glsl_operate(arithmetic, sign, type->basic.kind, *a, *b);
    const raster_op join = sign == GLSL_TOKEN_EQUAL ? RASTER_OP_AND : RASTER_OP_OR;
    raster_value whole = TRUTH(sign == GLSL_TOKEN_EQUAL);
    glsl_charge(arithmetic->job, type->length);
    for (uint32_t i = 0; i < type->length; i++) {
        const uint32_t first = glsl_first_scalar(type, i);
        whole = emit_binary(arithmetic, join, whole,
                            compare(arithmetic, sign, glsl_part(type, i), a + first, b + first));
    }
    return whole;
}

void glsl_compute_binary(glsl_arithmetic *arithmetic, glsl_token_kind sign, glsl_value a,
                         glsl_value b, const glsl_type *type, raster_value *result) {
    const bool has_matrix = a.type->shape == GLSL_MATRIX || b.type->shape == GLSL_MATRIX;
    const bool has_scalar = a.type->shape == GLSL_SCALAR || b.type->shape == GLSL_SCALAR;
    if (sign == GLSL_TOKEN_EQUAL || sign == GLSL_TOKEN_NOT_EQUAL) {
        *result = compare(arithmetic, sign, a.type, a.scalars, b.scalars);
    } else if (sign == GLSL_TOKEN_STAR && has_matrix && !has_scalar) {
        multiply_matrices(arithmetic, a, b, result);
    } else if (sign == GLSL_TOKEN_SLASH && has_matrix && b.type->shape == GLSL_SCALAR) {
        const raster_value reciprocal = DIVIDE(NUMBER(1), b.scalars[0]);
        for (uint32_t i = 0; i < type->scalar_count; i++)
            result[i] = MULTIPLY(a.scalars[i], reciprocal);
    } else {
        for (uint32_t i = 0; i < type->scalar_count; i++)
            result[i] = glsl_operate(arithmetic, sign, a.type->basic.kind, glsl_component(a, i),
                                     glsl_component(b, i));
    }
}

static raster_value convert(glsl_arithmetic *arithmetic, raster_value value, fakegl_glsl_kind from,
                            fakegl_glsl_kind to) {
    if (from == to)
        return value;
    if (to == FAKEGL_GLSL_BOOL)
        return glsl_operate(arithmetic, GLSL_TOKEN_NOT_EQUAL, from, value, BITS(0));
    if (from == FAKEGL_GLSL_BOOL) {
        const raster_value one = to == FAKEGL_GLSL_FLOAT ? NUMBER(1) : BITS(1);
        return SELECT(value, one, BITS(0));
    }
    if (to == FAKEGL_GLSL_FLOAT)
        return from == FAKEGL_GLSL_INT ? UNARY(INT_TO_FLOAT, value) : UNARY(UINT_TO_FLOAT, value);
    if (from == FAKEGL_GLSL_FLOAT)
        return to == FAKEGL_GLSL_INT ? UNARY(FLOAT_TO_INT, value) : UNARY(FLOAT_TO_UINT, value);
    return value;
}

/// A matrix from one scalar, which goes on the diagonal, or from a matrix of any size.
static void construct_matrix(glsl_arithmetic *arithmetic, const glsl_type *type, glsl_value source,
                             raster_value *result) {
    const fakegl_glsl_type given = source.type->basic;
    const bool is_scalar = source.type->shape == GLSL_SCALAR;
    const raster_value diagonal =
        is_scalar ? convert(arithmetic, source.scalars[0], given.kind, FAKEGL_GLSL_FLOAT)
                  : NUMBER(1);
    for (uint32_t column = 0; column < type->basic.columns; column++) {
        for (uint32_t row = 0; row < type->basic.rows; row++) {
            const bool is_given = !is_scalar && column < given.columns && row < given.rows;
            *result++ = is_given        ? source.scalars[column * given.rows + row]
                        : row == column ? diagonal
                                        : NUMBER(0);
        }
    }
}

void glsl_compute_constructor(glsl_arithmetic *arithmetic, const glsl_expression *call,
                              const raster_value *scalars, raster_value *result) {
    const glsl_type *type = call->type, *first = call->operands[0]->type;
    if (type->shape == GLSL_ARRAY || type->shape == GLSL_STRUCTURE) {
        memcpy(result, scalars, type->scalar_count * sizeof *result);
        return;
    }
    if (type->shape == GLSL_MATRIX && call->operand_count == 1 && first->shape != GLSL_VECTOR) {
        construct_matrix(arithmetic, type, (glsl_value){first, scalars}, result);
        return;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < call->operand_count; i++) {
        const glsl_type *given = call->operands[i]->type;
        for (uint32_t k = 0; k < given->scalar_count && count < type->scalar_count; k++, count++)
            result[count] =
                convert(arithmetic, scalars[count], given->basic.kind, type->basic.kind);
    }
    for (; count < type->scalar_count; count++)
        result[count] = result[0];
}

void glsl_compute(glsl_arithmetic *arithmetic, const glsl_expression *expression,
                  const raster_value *scalars, raster_value *result) {
    const glsl_value a = {expression->operands[0]->type, scalars};
    switch (expression->kind) {
    case GLSL_UNARY: glsl_compute_unary(arithmetic, expression->sign, a, result); break;
    case GLSL_BINARY: {
        const glsl_value b = {expression->operands[1]->type, scalars + a.type->scalar_count};
        glsl_compute_binary(arithmetic, expression->sign, a, b, expression->type, result);
        break;
    }
    case GLSL_CONSTRUCTOR: glsl_compute_constructor(arithmetic, expression, scalars, result); break;
    default: glsl_compute_built_in(arithmetic, expression, scalars, result); break;
    }
}
