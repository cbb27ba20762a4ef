// The values of number tokens, for directives and for the parser.
#pragma once

#include "glsl/unit.h"

/// A number, as it is written.
typedef struct glsl_literal {
    fakegl_glsl_kind kind;
    glsl_scalar value;
    bool has_suffix;
} glsl_literal;

/// Reads a GLSL_TOKEN_NUMBER, or fails. Whether the language has its suffix is for the caller.
glsl_literal glsl_read_literal(glsl_compilation *compilation, glsl_token token);
