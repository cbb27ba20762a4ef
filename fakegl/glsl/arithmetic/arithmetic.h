// What operators, constructors and built-in functions compute, scalar by scalar.
//
// Each formula is written once, in the operations of the IR, and serves two ends. Lowering has the
// operations emitted into a shader. Folding has them carried out on the spot, in float64, which is
// how a constant expression comes to be rounded once. The formulas are part of the pixel contract.
#pragma once

#include "glsl/tree.h"
#include "raster/builder.h"

/// Where operations go.
typedef struct glsl_arithmetic {
    glsl_job *job;
    raster_builder *builder; ///< NULL when folding.

    // When folding.
    ASSAY_ARRAY(glsl_scalar) scalars; ///< By raster_value.
    bool is_float32;                  ///< Each result is rounded, as it would be in a shader.
} glsl_arithmetic;

/// An operation. The operands that it does not take are RASTER_NO_VALUE.
raster_value glsl_emit(glsl_arithmetic *arithmetic, raster_op op, raster_value a, raster_value b,
                       raster_value c);

/// A constant.
raster_value glsl_emit_scalar(glsl_arithmetic *arithmetic, glsl_scalar scalar);

/// `x` to the power `y`.
raster_value glsl_emit_power(glsl_arithmetic *arithmetic, raster_value x, raster_value y);

/// A float constant.
static inline glsl_scalar glsl_real(double real) {
    return (glsl_scalar){real, assay_float_bits((float)real)};
}

// Each of these emits into the `arithmetic` in scope.
#define UNARY(op, a) glsl_emit(arithmetic, RASTER_OP_##op, a, RASTER_NO_VALUE, RASTER_NO_VALUE)
#define BINARY(op, a, b) glsl_emit(arithmetic, RASTER_OP_##op, a, b, RASTER_NO_VALUE)
#define SELECT(condition, a, b) glsl_emit(arithmetic, RASTER_OP_SELECT, condition, a, b)
#define ADD(a, b) BINARY(ADD, a, b)
#define SUBTRACT(a, b) BINARY(SUBTRACT, a, b)
#define MULTIPLY(a, b) BINARY(MULTIPLY, a, b)
#define DIVIDE(a, b) BINARY(DIVIDE, a, b)
#define NUMBER(real) glsl_emit_scalar(arithmetic, glsl_real(real))
#define BITS(word) glsl_emit_scalar(arithmetic, (glsl_scalar){.bits = (word)})
#define TRUTH(holds) BITS((holds) ? UINT32_MAX : 0)

/// A value: its scalars, column by column and member by member.
typedef struct glsl_value {
    const glsl_type *type;
    const raster_value *scalars;
} glsl_value;

/// Scalar `index` of a value. One that is itself a scalar stands for each component of a vector.
static inline raster_value glsl_component(glsl_value value, uint32_t index) {
    return value.scalars[value.type->scalar_count == 1 ? 0 : index];
}

/// `sign a`.
void glsl_compute_unary(glsl_arithmetic *arithmetic, glsl_token_kind sign, glsl_value a,
                        raster_value *result);

/// `a sign b`, whose result has the type `type`. `result` must not overlap an operand.
void glsl_compute_binary(glsl_arithmetic *arithmetic, glsl_token_kind sign, glsl_value a,
                         glsl_value b, const glsl_type *type, raster_value *result);

/// A binary operator on two scalars of one kind.
raster_value glsl_operate(glsl_arithmetic *arithmetic, glsl_token_kind sign, fakegl_glsl_kind kind,
                          raster_value a, raster_value b);

/// The sum, from the first on, of `count` products. Those of `a` lie a stride apart.
raster_value glsl_dot(glsl_arithmetic *arithmetic, const raster_value *a, uint32_t a_stride,
                      const raster_value *b, uint32_t count);

/// Computes a checked GLSL_CONSTRUCTOR, or a GLSL_BUILT_IN. `scalars` are those of all its
/// operands, one after another.
void glsl_compute_constructor(glsl_arithmetic *arithmetic, const glsl_expression *call,
                              const raster_value *scalars, raster_value *result);
void glsl_compute_built_in(glsl_arithmetic *arithmetic, const glsl_expression *call,
                           const raster_value *scalars, raster_value *result);

/// What a built-in function with an `out` parameter, which is its last, leaves there.
void glsl_compute_built_in_output(glsl_arithmetic *arithmetic, const glsl_expression *call,
                                  const raster_value *scalars, raster_value *output);

/// Computes an operator, a constructor or a built-in function likewise.
void glsl_compute(glsl_arithmetic *arithmetic, const glsl_expression *expression,
                  const raster_value *scalars, raster_value *result);
