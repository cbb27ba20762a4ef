// What a language has before a shader declares anything: functions, texture lookups and variables.
// Each is a row of a table in built_ins.c, behind a gate.
#pragma once

#include "glsl/tree.h"

enum {
    GLSL_MAX_BUILT_IN_PARAMETERS = 3
};

// clang-format off
/// What a built-in function computes; arithmetic/formulas.c says how. The groups stay together.
typedef enum glsl_formula {
    // Of one float, component by component.
    GLSL_RADIANS, GLSL_DEGREES, GLSL_SIN, GLSL_COS, GLSL_TAN, GLSL_ASIN, GLSL_ACOS, GLSL_ATAN,
    GLSL_SINH, GLSL_COSH, GLSL_TANH, GLSL_ASINH, GLSL_ACOSH, GLSL_ATANH,
    // Component by component.
    GLSL_ATAN2, GLSL_POW, GLSL_EXP, GLSL_LOG, GLSL_EXP2, GLSL_LOG2, GLSL_SQRT, GLSL_INVERSE_SQRT,
    GLSL_ABS, GLSL_SIGN, GLSL_FLOOR, GLSL_TRUNC, GLSL_ROUND, GLSL_CEIL, GLSL_FRACT, GLSL_MOD,
    GLSL_MODF, GLSL_MIN, GLSL_MAX, GLSL_CLAMP, GLSL_MIX, GLSL_CHOOSE, GLSL_STEP, GLSL_SMOOTH_STEP,
    GLSL_IS_NAN, GLSL_IS_INF, GLSL_FLOAT_TO_BITS, GLSL_BITS_TO_FLOAT, GLSL_NOT, GLSL_OPERATE,
    GLSL_DERIVATIVE_X, GLSL_DERIVATIVE_Y, GLSL_WIDTH,
    // Of whole vectors and matrices.
    GLSL_LENGTH, GLSL_DISTANCE, GLSL_DOT, GLSL_CROSS, GLSL_NORMALIZE, GLSL_FACE_FORWARD,
    GLSL_REFLECT, GLSL_REFRACT, GLSL_OUTER_PRODUCT, GLSL_TRANSPOSE, GLSL_DETERMINANT, GLSL_INVERSE,
    GLSL_ANY, GLSL_ALL,
    // Between two floats and the halves of a word.
    GLSL_PACK_SNORM, GLSL_PACK_UNORM, GLSL_PACK_HALF,
    GLSL_UNPACK_SNORM, GLSL_UNPACK_UNORM, GLSL_UNPACK_HALF,
} glsl_formula;
// clang-format on

/// The size of a parameter or a result. A call fixes the unknowns N, V and W.
typedef enum glsl_size {
    GLSL_NO_SIZE,
    GLSL_SIZE_1,
    GLSL_SIZE_2,
    GLSL_SIZE_3,
    GLSL_SIZE_4,
    GLSL_SIZE_N,      ///< A scalar or a vector.
    GLSL_SIZE_N_OR_1, ///< That, or a scalar. All such parameters of a call are the same.
    GLSL_SIZE_V,      ///< A vector.
    GLSL_SIZE_W,      ///< Another.
    GLSL_SIZE_V_BY_V, ///< Matrices: columns by rows.
    GLSL_SIZE_V_BY_W,
    GLSL_SIZE_W_BY_V,
} glsl_size;

/// The types that a parameter or a result may have. Where `kinds` has several, a call fixes one for
/// all such patterns.
typedef struct glsl_pattern {
    glsl_contents kinds;
    glsl_size size;
} glsl_pattern;

/// A family of overloads of a built-in function.
typedef struct glsl_built_in {
    const char *name;
    glsl_formula formula;
    glsl_gate gate;
    glsl_pattern result, parameters[GLSL_MAX_BUILT_IN_PARAMETERS];
    glsl_stages stages;   ///< Zero means all.
    glsl_token_kind sign; ///< For GLSL_OPERATE.
    bool has_output;      ///< The last parameter is `out`.
    bool is_float32;      ///< Even in a constant expression.
    glsl_rule
        rule; ///< What a call needs. Where that is only tolerated, a shader may define its own.
} glsl_built_in;

extern const glsl_built_in glsl_built_ins[];
extern const size_t glsl_built_in_count;

/// How a texture function looks up. Its arguments follow the sampler in this order.
typedef enum glsl_lookup_form {
    GLSL_SAMPLES = 0,
    GLSL_PROJECTS = 1 << 0, ///< The last coordinate divides the others.
    GLSL_FETCHES = 1 << 1,  ///< The coordinates and the level are integers.
    GLSL_MEASURES = 1 << 2, ///< There are no coordinates: it gives the size of a level.
    GLSL_AT_LEVEL = 1 << 3,
    GLSL_BY_GRADIENTS = 1 << 4,
    GLSL_WITH_OFFSET = 1 << 5,
} glsl_lookup_form;

/// A set of sampler types, whatever the kind of their texels.
typedef enum glsl_sampler_set {
    GLSL_2D = 1 << RASTER_TEXTURE_2D,
    GLSL_2D_ARRAY = 1 << RASTER_TEXTURE_2D_ARRAY,
    GLSL_3D = 1 << RASTER_TEXTURE_3D,
    GLSL_CUBE = 1 << RASTER_TEXTURE_CUBE,
    GLSL_SHADOW_SHIFT = 16,
    GLSL_2D_SHADOW = GLSL_2D << GLSL_SHADOW_SHIFT,
    GLSL_2D_ARRAY_SHADOW = GLSL_2D_ARRAY << GLSL_SHADOW_SHIFT,
    GLSL_CUBE_SHADOW = GLSL_CUBE << GLSL_SHADOW_SHIFT,
} glsl_sampler_set;

/// A texture function. The types of its arguments follow from its form and the sampler.
typedef struct glsl_lookup {
    const char *name;
    glsl_lookup_form form;
    glsl_sampler_set samplers;
    glsl_gate gate;
    glsl_sampler_set biased; ///< Those with which, in a fragment shader, a bias may come last.
    glsl_stages stages;      ///< Zero means all.
} glsl_lookup;

extern const glsl_lookup glsl_lookups[];
extern const size_t glsl_lookup_count;

/// An input or an output of the language's own.
typedef struct glsl_built_in_variable {
    const char *name;
    glsl_gate gate;
    glsl_stages stages;
    glsl_storage storage;
    fakegl_glsl_kind kind;
    uint32_t size;
    uint32_t slot;           ///< GLSL_NO_SLOT for a colour, whose place the link decides.
    bool is_per_draw_buffer; ///< It is an array, with an element for each.
} glsl_built_in_variable;

extern const glsl_built_in_variable glsl_built_in_variables[];
extern const size_t glsl_built_in_variable_count;

/// Whether a row is there for a shader.
static inline bool glsl_offers(const glsl_language *language, glsl_gate gate, glsl_stages stages) {
    return glsl_opens(language, gate) && (!stages || glsl_is_in(language, stages));
}
